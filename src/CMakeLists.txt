find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(UAT_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(UAT_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas-pthread openblas REQUIRED)

add_library(uat_flags INTERFACE)
target_compile_features(uat_flags INTERFACE cxx_std_20)
target_include_directories(uat_flags INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(uat_flags INTERFACE UAT_VERSION_TEXT="${PROJECT_VERSION}")
target_compile_options(uat_flags INTERFACE -Wall -Wextra -fno-math-errno -ffunction-sections)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(uat_flags INTERFACE -Wno-subobject-linkage) # takes sources for headers
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cc fit/*/*.cc approximate/*/*.cc)
list(FILTER sources EXCLUDE REGEX "/private_blas\\.cc$")
add_library(uat_core STATIC ${sources})
target_include_directories(uat_core SYSTEM PRIVATE ${UAT_CBLAS_INCLUDE_DIR})
target_link_libraries(uat_core PUBLIC uat_flags Threads::Threads
                      PRIVATE nlohmann_json::nlohmann_json)

# A unity build takes a folder at a time, so its files' private names must differ.
set_target_properties(uat_core PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX MATCH "([^/]+)/[^/]+$" match ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
endforeach()

# Reading these takes half the time of compiling a typical file.
set(headers algorithm array atomic chrono cmath functional map memory numeric optional span string
            thread variant vector)
list(TRANSFORM headers REPLACE ".+" "<\\0>")
set(UAT_STANDARD_HEADERS ${headers} PARENT_SCOPE)
target_precompile_headers(uat_core PRIVATE ${headers})

# Highway's headers are used alone, with one compilation for each target and our own dispatch.
function(add_simd_target name)
  add_library(uat_simd_${name} OBJECT kernels/simd/target.cc)
  target_link_libraries(uat_simd_${name} PRIVATE uat_flags)
  target_include_directories(uat_simd_${name} SYSTEM PRIVATE ${UAT_HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(
    uat_simd_${name} PRIVATE UAT_SIMD_TABLE=k${name}Table HWY_COMPILE_ONLY_STATIC
                             HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0 ${ARGN})
  # On x86, GCC otherwise leaves independent chains of steps one after another.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(uat_simd_${name}
                           PRIVATE $<$<NOT:$<CONFIG:Debug>>:-fschedule-insns -fsched-pressure>)
  endif()
  # With every vector inlined, these checks take minutes to compile. Those of addresses remain.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    target_compile_options(
      uat_simd_${name} PRIVATE -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
                               -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(uat_core PRIVATE $<TARGET_OBJECTS:uat_simd_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_simd_target(Avx512 HWY_BASELINE_TARGETS=HWY_AVX3)
  add_simd_target(Avx2 HWY_BASELINE_TARGETS=HWY_AVX2)
endif()
# The kernels keep vectors in arrays and need their length when compiling, which rules out Arm's SVE
# even where the compiler's flags offer it.
add_simd_target(Baseline "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Clang 14 takes over ten minutes to instrument the scalar kernels.
target_compile_options(uat_simd_Baseline PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=all>)

if(UAT_SYSTEM_BLAS)
  find_library(UAT_SHARED_OPENBLAS openblas REQUIRED)
  target_link_libraries(uat_core PRIVATE ${UAT_SHARED_OPENBLAS})
  return()
endif()

# The private copy; kernels/private_blas.cc says what each wrapper is for. Its object goes straight
# to the final link, as nothing but OpenBLAS refers to it. LAPACK needs part of libgfortran.
find_library(UAT_STATIC_OPENBLAS libopenblas.a PATH_SUFFIXES openblas-pthread REQUIRED)
include(kernels/check_openblas.cmake)
uat_check_openblas(${UAT_STATIC_OPENBLAS})
file(GLOB gcc_dirs /usr/lib/gcc/${CMAKE_LIBRARY_ARCHITECTURE}/*)
find_library(UAT_STATIC_GFORTRAN libgfortran.a
             HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${gcc_dirs} REQUIRED)
add_library(uat_private_blas OBJECT kernels/private_blas.cc)
target_link_libraries(uat_private_blas PRIVATE uat_flags)
target_sources(uat_core INTERFACE $<TARGET_OBJECTS:uat_private_blas>)
target_compile_definitions(uat_core PUBLIC UAT_PRIVATE_BLAS)
target_link_libraries(uat_core PRIVATE ${UAT_STATIC_OPENBLAS} ${UAT_STATIC_GFORTRAN})
target_link_options(
  uat_core INTERFACE LINKER:--gc-sections,--wrap=getenv,--wrap=gotoblas_dynamic_quit
  LINKER:--wrap=blas_memory_alloc,--wrap=blas_memory_free,--wrap=malloc)
