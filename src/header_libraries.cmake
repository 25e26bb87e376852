# Finds the two libraries of which uat uses only headers, or else fetches them.

option(UAT_FETCH "Fetch the headers of Highway and nlohmann/json with git if they are not found" ON)
include(FetchContent)

# Sets `result` to a folder to include, which holds `header`. `cached` is the user's setting for it,
# and `inside` is where the repository keeps its headers.
function(find_headers result cached header repository tag inside)
  # Headers serve every platform, so a cross build may use the host's.
  find_path(${cached} ${header} PATHS /usr/include /usr/local/include /opt/homebrew/include
            ENV CONDA_PREFIX PATH_SUFFIXES include Library/include NO_CMAKE_FIND_ROOT_PATH)
  cmake_path(GET header PARENT_PATH name)
  set(folder ${${cached}})
  if(NOT folder AND NOT UAT_FETCH)
    message(FATAL_ERROR "${header} was not found. Install it, name its folder with \
-D${cached}=PATH, or allow a download with -DUAT_FETCH=ON.")
  elseif(NOT folder)
    message(STATUS "${header} was not found, so it is fetched from ${repository}")
    # A folder that does not exist keeps the library's own build out of ours.
    FetchContent_Declare(uat_${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                         SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(uat_${name})
    set(folder ${uat_${name}_SOURCE_DIR}/${inside})
  elseif(CMAKE_CROSSCOMPILING)
    # The host's C library lies beside them, and must stay out of sight.
    set(apart ${CMAKE_CURRENT_BINARY_DIR}/headers)
    file(COPY ${folder}/${name} DESTINATION ${apart})
    set(folder ${apart})
  endif()
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

find_headers(highway_folder UAT_HIGHWAY_INCLUDE_DIR hwy/highway.h
             https://github.com/google/highway.git 1.0.3 .)
find_headers(json_folder UAT_JSON_INCLUDE_DIR nlohmann/json.hpp
             https://github.com/nlohmann/json.git v3.11.2 include)
