# usn_check_kernels(<target> [IGNORE <code>...])
#
# Adds the target <target>_kernels to the default build. Once <target> is built, it runs `usn check` on the C++, CUDA and
# HIP sources of <target> and of all that it links: host against device in each file, and the files against each other.
# A file is read again only when something that it includes has changed. IGNORE silences findings, as in IGNORE U0104.
#
# Set USN_EXECUTABLE if usn is not on the PATH. Needs CMake 3.20 and a Ninja or Makefile generator.

cmake_policy(VERSION 3.20)
find_program(USN_EXECUTABLE usn REQUIRED)

# The compilation database is the one place where CMake gives a file's exact flags. What a target links is settled only
# when the build is written, so every target gets its entries.
function(_usn_export_commands directory)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _usn_export_commands("${subdirectory}")
  endforeach()
endfunction()

# usn reads what a target links from its link step. A static, object or interface library has none that says so, and gets
# an executable that links it and is never built.
function(_usn_add_link_step name library directory)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(CXX|CUDA|HIP)$")
  list(POP_BACK languages language)
  file(CONFIGURE OUTPUT "${directory}/empty.h" CONTENT "")
  add_executable(${name} EXCLUDE_FROM_ALL "${directory}/empty.h")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE "${language}")
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

function(usn_check_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" IGNORE)
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usn_check_kernels does not know ${given_UNPARSED_ARGUMENTS}")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "usn_check_kernels needs a Ninja or Makefile generator, which writes a compilation database")
  endif()
  list(TRANSFORM given_IGNORE PREPEND --ignore=)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _usn_export_commands "${CMAKE_SOURCE_DIR}")

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.dir")
  file(MAKE_DIRECTORY "${directory}")
  set(linked ${target})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT|INTERFACE)_LIBRARY$")
    set(linked ${target}_kernels_link)
    _usn_add_link_step(${linked} ${target} "${directory}")
  endif()

  # A source that is new to the target changes the database, or else the target's own file.
  set(inputs "${CMAKE_BINARY_DIR}/compile_commands.json" "${USN_EXECUTABLE}")
  if(NOT type STREQUAL INTERFACE_LIBRARY)
    list(APPEND inputs ${target})
  endif()
  add_custom_command(
    OUTPUT "${directory}/kernels.json"
    COMMAND "${USN_EXECUTABLE}" check -p "${CMAKE_BINARY_DIR}" --target ${linked} ${given_IGNORE} --keep "${directory}/kept"
            -o "${target}_kernels.dir/kernels.json" --depfile "${target}_kernels.dir/kernels.d"
    DEPENDS ${inputs}
    DEPFILE "${directory}/kernels.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "Checking the kernels of ${target}"
    VERBATIM)
  add_custom_target(${target}_kernels ALL DEPENDS "${directory}/kernels.json")
  # Its generated headers exist once it is built.
  add_dependencies(${target}_kernels ${target})
endfunction()
