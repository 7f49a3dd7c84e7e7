# The package that find_package(Usn) loads, from <prefix>/share/cmake/Usn. It sets USN_EXECUTABLE to the program of the
# same prefix, or else to the one on the PATH, and defines the functions of Usn.cmake.

find_program(USN_EXECUTABLE usn PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" NO_DEFAULT_PATH)
find_program(USN_EXECUTABLE usn)
if(NOT USN_EXECUTABLE)
  set(Usn_FOUND FALSE)
  set(Usn_NOT_FOUND_MESSAGE "The usn program is not beside this package or on the PATH. Set USN_EXECUTABLE.")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/Usn.cmake")
