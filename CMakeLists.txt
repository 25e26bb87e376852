cmake_minimum_required(VERSION 3.22)

# The version stands once, in uat.h.
file(STRINGS include/uat/uat.h version REGEX "^#define UAT_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(uat VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Small, accurate, differentiable networks that any program can call")

option(UAT_RUNTIME_ONLY "Build libuat_runtime alone, which needs no BLAS" OFF)
include(CMakeDependentOption)
cmake_dependent_option(UAT_RUNTIME "Build libuat_runtime beside libuat" ON "NOT UAT_RUNTIME_ONLY" ON)
if(SKBUILD)
  set(UAT_RUNTIME OFF)
endif()
# The private copy is made with ELF's linker.
cmake_dependent_option(UAT_SYSTEM_BLAS "Link the system's shared OpenBLAS in place of a private copy"
                       OFF "NOT WIN32;NOT APPLE" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  # A parent with no build type would leave the kernels unoptimised, and one with -ffast-math would
  # break their NaNs and rounding.
  add_compile_options($<$<CONFIG:>:-O3> $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
  add_compile_definitions($<$<CONFIG:>:NDEBUG>)
  add_link_options(-fno-fast-math)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(GNUInstallDirs)

# Windows looks for a program's DLLs beside it.
if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

add_subdirectory(src)
add_subdirectory(capi)
if(NOT SKBUILD)
  add_subdirectory(bindings/fortran)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(CPACK_GENERATOR TGZ)
  string(TOLOWER uat-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
         CPACK_PACKAGE_FILE_NAME)
  include(CPack)

  option(BUILD_TESTING "Build the tests, which for the whole library on Linux need GoogleTest" ON)
  if(BUILD_TESTING)
    enable_testing()
    if(UAT_RUNTIME_ONLY OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
      add_subdirectory(tests/portable)
    else()
      add_subdirectory(tests)
    endif()
  endif()
endif()
