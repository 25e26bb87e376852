# Finds OpenBLAS, and links it to uat_core.
#
#   Layout             Header                            Shared            Static
#   Debian             include/ARCH/openblas-pthread     libopenblas       openblas-pthread/libopenblas.a
#   Fedora             include/openblas                  libopenblasp      libopenblasp.a
#   conda              include                           libopenblas       libopenblas.a
#   Homebrew           opt/openblas/include              libopenblas       (not used)
#   scipy-openblas32   include                           scipy_openblas
#
# Fedora's plain libopenblas has no threads, and so no locks for our threads. Its "p" has both.

set(prefixes $ENV{CONDA_PREFIX} $ENV{HOMEBREW_PREFIX})
list(TRANSFORM prefixes APPEND /opt/openblas OUTPUT_VARIABLE kegs)
list(APPEND prefixes ${kegs} /opt/homebrew/opt/openblas /usr/local/opt/openblas)
if(DEFINED ENV{CONDA_PREFIX})
  list(APPEND prefixes $ENV{CONDA_PREFIX}/Library)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${prefixes})
endif()

# Another BLAS may have a cblas.h too, so the folder is known by OpenBLAS's own header.
find_path(UAT_CBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas-pthread openblas REQUIRED)
target_include_directories(uat_core SYSTEM PRIVATE ${UAT_CBLAS_INCLUDE_DIR})

if(UAT_SYSTEM_BLAS)
  find_library(UAT_SHARED_OPENBLAS NAMES openblasp openblas scipy_openblas NAMES_PER_DIR REQUIRED)
  target_link_libraries(uat_core PRIVATE ${UAT_SHARED_OPENBLAS})
  if(UAT_SHARED_OPENBLAS MATCHES "scipy_openblas[^/]*$")
    target_compile_definitions(uat_core PRIVATE UAT_SCIPY_BLAS)
    if(WIN32)
      cmake_path(REPLACE_EXTENSION UAT_SHARED_OPENBLAS dll OUTPUT_VARIABLE dll)
      set(UAT_BLAS_DLL ${dll} PARENT_SCOPE)
    endif()
  endif()
  return()
endif()

# The private copy; private_blas.cc says what each wrapper is for. Its object goes straight
# to the final link, as nothing but OpenBLAS refers to it. LAPACK needs part of libgfortran.
find_library(UAT_STATIC_OPENBLAS NAMES libopenblasp.a libopenblas.a NAMES_PER_DIR
             PATH_SUFFIXES openblas-pthread)
if(NOT UAT_STATIC_OPENBLAS)
  message(FATAL_ERROR "No static OpenBLAS was found. Install one, name it with \
-DUAT_STATIC_OPENBLAS=PATH, or link the shared one with -DUAT_SYSTEM_BLAS=ON.")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/check_openblas.cmake)
uat_check_openblas(${UAT_STATIC_OPENBLAS})
file(GLOB gcc_dirs /usr/lib/gcc/${CMAKE_LIBRARY_ARCHITECTURE}/*)
find_library(UAT_STATIC_GFORTRAN libgfortran.a
             HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${gcc_dirs} REQUIRED)
add_library(uat_private_blas OBJECT ${private_blas})
target_link_libraries(uat_private_blas PRIVATE uat_flags)
target_sources(uat_core INTERFACE $<TARGET_OBJECTS:uat_private_blas>)
target_compile_definitions(uat_core PUBLIC UAT_PRIVATE_BLAS)
target_link_libraries(uat_core PRIVATE ${UAT_STATIC_OPENBLAS} ${UAT_STATIC_GFORTRAN})
target_link_options(
  uat_core INTERFACE LINKER:--gc-sections,--wrap=getenv,--wrap=gotoblas_dynamic_quit
  LINKER:--wrap=blas_memory_alloc,--wrap=blas_memory_free,--wrap=malloc)
