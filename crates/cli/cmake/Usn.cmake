# usn_check_kernels(<target>)
#
# Adds the target <target>_kernels to the default build. It writes one table of kernels for each C++, CUDA or HIP
# source of <target>, each in a step of its own, and fails if two different kernels in them have one name.
#
# Call it in the directory that defines <target>, after all its sources are added. Set USN_EXECUTABLE if usn is not
# on the PATH. Needs CMake 3.20 and a Ninja or Makefile generator.

cmake_policy(VERSION 3.20)
find_program(USN_EXECUTABLE usn REQUIRED)

function(usn_check_kernels target)
  # The compilation database is the one place where CMake gives a file's exact flags.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.dir")
  file(MAKE_DIRECTORY "${directory}")

  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(cpp|cc|cxx|c\\+\\+|C|cu|hip)$")
  set(tables)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE relative)
    cmake_path(GET source FILENAME name)
    string(SHA1 hash "${relative}")
    string(SUBSTRING "${hash}" 0 8 hash)
    set(table "${directory}/${name}.${hash}.json")
    add_custom_command(
      OUTPUT "${table}"
      COMMAND "${USN_EXECUTABLE}" names --scheme clang --params -o "${table}" --depfile "${table}.d"
              -p "${database}" "${source}"
      DEPENDS "${source}" "${database}" "${USN_EXECUTABLE}"
      DEPFILE "${table}.d"
      WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
      COMMENT "Naming the kernels of ${relative}"
      VERBATIM)
    list(APPEND tables "${table}")
  endforeach()

  add_custom_command(
    OUTPUT "${directory}/checked"
    COMMAND "${USN_EXECUTABLE}" check ${tables}
    COMMAND "${CMAKE_COMMAND}" -E touch "${directory}/checked"
    DEPENDS ${tables}
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMENT "Checking the kernel names of ${target}"
    VERBATIM)
  add_custom_target(${target}_kernels ALL DEPENDS "${directory}/checked")
endfunction()
