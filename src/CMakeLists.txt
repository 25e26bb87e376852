include(header_libraries.cmake)

add_library(uat_flags INTERFACE)
target_compile_features(uat_flags INTERFACE cxx_std_20)
target_include_directories(uat_flags INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(uat_flags INTERFACE UAT_VERSION_TEXT="${PROJECT_VERSION}")
if(MSVC)
  target_compile_options(uat_flags INTERFACE /utf-8 /bigobj /Gy)
  target_compile_definitions(uat_flags INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
  target_compile_options(uat_flags INTERFACE -Wall -Wextra -fno-math-errno -ffunction-sections)
endif()
if(WIN32)
  target_compile_definitions(uat_flags INTERFACE NOMINMAX=1 WIN32_LEAN_AND_MEAN)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC spills AVX vectors with aligned moves to a stack that it aligns to 16 bytes (its bug 54412).
  target_compile_options(uat_flags INTERFACE -Wa,-muse-unaligned-vector-move,-mbig-obj)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # This warning takes the sources of a unity build for headers.
  target_compile_options(uat_flags
                         INTERFACE $<$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>:-Wno-subobject-linkage>)
endif()

# The run-time library is to stay under 1 MB. So code that does not compute is compiled for size, and
# is shared with libuat. Of the code that computes, the run-time has a smaller copy of its own.
add_library(uat_for_size INTERFACE)
add_library(uat_smaller_copy INTERFACE)
if(NOT MSVC)
  set(release $<OR:$<CONFIG:Release>,$<CONFIG:>>)
  target_compile_options(uat_for_size INTERFACE $<${release}:-Os>)
  target_compile_options(uat_smaller_copy INTERFACE $<${release}:-O2>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(
      uat_smaller_copy INTERFACE -fno-inline-functions -fno-partial-inlining -fno-align-jumps
                                 -fno-reorder-blocks-and-partition -includebase/cold_join.h)
  endif()
endif()

# Reading these takes half the time of compiling a typical file.
set(headers algorithm array atomic chrono cmath functional map memory numeric optional span string
            thread variant vector)
list(TRANSFORM headers REPLACE ".+" "<\\0>")
set(UAT_STANDARD_HEADERS ${headers} PARENT_SCOPE)

# ---- Which library has which file ----

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*.cc analysis/*/*.cc fit/*/*.cc approximate/*/*.cc)

# A unity build takes a folder at a time, with its subfolders, so their private names must differ.
foreach(source IN LISTS sources)
  string(REGEX MATCH "^([^/]+)/" match ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
endforeach()

# Moves the files that match any of the patterns from `sources` to the list `name`.
function(take_sources name)
  list(JOIN ARGN | pattern)
  set(taken ${sources})
  list(FILTER taken INCLUDE REGEX "^(${pattern})\\.cc$")
  list(REMOVE_ITEM sources ${taken})
  set(${name} ${taken} PARENT_SCOPE)
  set(sources ${sources} PARENT_SCOPE)
endfunction()

take_sources(posix "platform/(posix_threads|address_space|cpu_limit)")
take_sources(windows platform/windows_threads)
take_sources(private_blas kernels/private_blas)
take_sources(runtime_alone kernels/no_blas platform/no_threads)
take_sources(full_alone "io/(c_.*|reserved_names)"
             "network/(blend|create|fold|hidden_values|shaped_layers)")
# Both libraries have the lists below. The first reads files and checks what they hold.
take_sources(
  loading "base/.*" "io/.*" platform/file
  "network/(architecture|compose|network|row_form|shape|shape_proof)"
  "model/(describe|model|model_shape|output_groups|packed_pieces|piece_tree|spread)")
# The run-time's copy of these is compiled for size too. It only links the first, for a derivative
# that it never takes. The others leave most of their work to the networks inside a model.
take_sources(seldom network/backward "model/(encoded_batch|output_group_values|piece_derivatives)")
take_sources(
  evaluating "network/.*" "model/.*" "kernels/(cpu|simd)" "platform/(environment|interrupt)"
  analysis/solve "analysis/roots/.*")

function(add_part name type)
  add_library(${name} ${type} ${ARGN})
  target_link_libraries(${name} PUBLIC uat_flags)
  target_precompile_headers(${name} PRIVATE ${headers})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

add_part(uat_loading OBJECT ${loading})
target_link_libraries(uat_loading PRIVATE uat_for_size)
target_include_directories(uat_loading SYSTEM PRIVATE ${json_folder})

# ---- The kernels ----

# Highway's headers are used alone, with one compilation for each target and our own dispatch. The
# object is added to the list `kernels`.
function(add_simd_target prefix source name)
  set(target ${prefix}_${name})
  add_library(${target} OBJECT kernels/simd/${source})
  target_link_libraries(${target} PRIVATE uat_flags)
  target_include_directories(${target} SYSTEM PRIVATE ${highway_folder})
  target_compile_definitions(
    ${target} PRIVATE UAT_SIMD_TABLE=k${name}Table HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES
                      HWY_IS_DEBUG_BUILD=0 ${ARGN})
  # On x86, GCC otherwise leaves independent chains of steps one after another. It would also copy
  # each loop over rows for a stride of 1, which a padded tile never has.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(tuning -fschedule-insns -fsched-pressure -fno-version-loops-for-strides)
    target_compile_options(${target} PRIVATE "$<$<NOT:$<CONFIG:Debug>>:${tuning}>")
  endif()
  # With every vector inlined, these checks take minutes to compile. Those of addresses remain.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    target_compile_options(
      ${target} PRIVATE -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
                        -fno-sanitize-address-use-after-scope)
  endif()
  set(kernels ${kernels} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Sets `kernels` to the objects for every target. Further arguments are definitions.
function(add_kernels prefix source)
  set(kernels "")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_simd_target(${prefix} ${source} Avx512 HWY_BASELINE_TARGETS=HWY_AVX3 ${ARGN})
    add_simd_target(${prefix} ${source} Avx2 HWY_BASELINE_TARGETS=HWY_AVX2 ${ARGN})
  endif()
  # The kernels keep vectors in arrays and need their length when compiling, which rules out Arm's
  # SVE even where the compiler's flags offer it.
  add_simd_target(${prefix} ${source} Baseline
                  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)" ${ARGN})
  # Clang 14 takes over ten minutes to instrument the scalar kernels.
  target_compile_options(${prefix}_Baseline PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=all>)
  set(kernels ${kernels} PARENT_SCOPE)
endfunction()

# Both libraries have these. They unroll by hand, and the compiler's own copies of their loops would
# only add to their size.
add_library(uat_as_written INTERFACE)
if(NOT MSVC)
  target_compile_options(uat_as_written INTERFACE $<${release}:-O2>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(no_copies -fno-align-jumps -fno-code-hoisting -fno-ipa-cp -fno-thread-jumps -fno-tree-ch
                -fno-tree-vectorize -freorder-blocks-algorithm=simple)
  target_compile_options(uat_as_written INTERFACE "$<${release}:${no_copies}>")
endif()
add_kernels(uat_row row_target.cc UAT_ROW_KERNELS)
set(row_kernels ${kernels})
foreach(name Avx512 Avx2 Baseline)
  if(TARGET uat_row_${name})
    target_link_libraries(uat_row_${name} PRIVATE uat_as_written)
  endif()
endforeach()

# ---- The cores of the two libraries ----

if(UAT_RUNTIME)
  add_part(uat_runtime_core OBJECT ${evaluating} ${runtime_alone})
  target_link_libraries(uat_runtime_core PRIVATE uat_smaller_copy)
  add_part(uat_runtime_seldom OBJECT ${seldom})
  target_link_libraries(uat_runtime_seldom PRIVATE uat_for_size)
  set_target_properties(uat_runtime_core uat_runtime_seldom
                        PROPERTIES UNITY_BUILD ON DISABLE_PRECOMPILE_HEADERS ON)
  add_kernels(uat_compact target.cc UAT_COMPACT_KERNELS)
  if(TARGET uat_compact_Avx2)
    target_link_libraries(uat_compact_Baseline PRIVATE uat_for_size)
  endif()
  set(UAT_RUNTIME_OBJECTS $<TARGET_OBJECTS:uat_loading> $<TARGET_OBJECTS:uat_runtime_core>
                          $<TARGET_OBJECTS:uat_runtime_seldom> ${kernels} ${row_kernels}
      PARENT_SCOPE)
endif()
if(UAT_RUNTIME_ONLY)
  return()
endif()

add_kernels(uat_simd target.cc)
find_package(Threads REQUIRED)
add_part(uat_core STATIC ${sources} ${evaluating} ${seldom} ${full_alone} ${kernels} ${row_kernels}
         $<TARGET_OBJECTS:uat_loading>)
target_link_libraries(uat_core PUBLIC Threads::Threads)
# Clang 14 cannot assemble coroutines with this check.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_compile_options(uat_core PRIVATE -fno-sanitize=function)
endif()
if(WIN32)
  target_sources(uat_core PRIVATE ${windows})
  target_link_libraries(uat_core PRIVATE synchronization)
else()
  target_sources(uat_core PRIVATE ${posix})
endif()
include(kernels/openblas.cmake)
