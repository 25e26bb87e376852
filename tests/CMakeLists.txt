# Every folder here that has a CMakeLists.txt is part of the tests.

find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

# Tests of the process itself (its allocator, memory and libraries) mean nothing under a sanitizer.
string(REGEX MATCH "-fsanitize=" UAT_SANITIZED "${CMAKE_CXX_FLAGS}")

# Saved models with pieces, an encoding and groups, which the public interface cannot put together.
# The last has spread and support.
add_compile_definitions(
  UAT_PIECES_FILE="${CMAKE_CURRENT_SOURCE_DIR}/python/files/format-2.safetensors"
  UAT_ENCODED_FILE="${CMAKE_CURRENT_SOURCE_DIR}/python/files/format-2-encoding.safetensors"
  UAT_GROUPS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/python/files/format-2-groups.safetensors"
  UAT_SUPPORT_FILE="${CMAKE_CURRENT_SOURCE_DIR}/python/files/format-2-support.safetensors")

# Makes one GoogleTest program from all the .cc files of the calling folder, linked with the
# libraries that follow its name. Headers are included by their path from tests/.
function(uat_add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  target_compile_features(${name} PRIVATE cxx_std_20)
  # The work is in the library, so optimising the tests' own code, or checking it for undefined
  # behaviour, would only slow the build.
  target_compile_options(${name} PRIVATE -O0 -Wall -Wextra -fno-sanitize=undefined)
  target_compile_definitions(${name} PRIVATE $<$<BOOL:${UAT_SANITIZED}>:UAT_SANITIZED>)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gtest_main Threads::Threads)
  list(LENGTH sources count)
  if(count GREATER 2)
    target_precompile_headers(${name} PRIVATE ${UAT_STANDARD_HEADERS} <gtest/gtest.h>)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()

# Each release's frozen examples and pages.
file(GLOB UAT_RELEASES LIST_DIRECTORIES true CONFIGURE_DEPENDS released/[0-9]*)

# Sets `result` to whether this has been asked about a source with the same bytes. A released program
# that is still in the manual is then built only once.
function(uat_is_repeated source result)
  if(NOT source MATCHES "/page_[^/]*$")  # these are made from pages, which are watched instead
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  endif()
  file(SHA256 ${source} hash)
  get_property(seen GLOBAL PROPERTY uat_source_${hash} SET)
  set_property(GLOBAL PROPERTY uat_source_${hash} ON)
  if(DEFINED ENV{UAT_ALL_RELEASED})
    set(seen OFF)
  endif()
  set(${result} ${seen} PARENT_SCOPE)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
