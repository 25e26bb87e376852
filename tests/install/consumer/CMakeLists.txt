# A user's project. It knows uat as an installed package, unless told of a repository or a folder.
cmake_minimum_required(VERSION 3.16)
project(consumer C)

if(FOLDER)
  # FetchContent builds in the same place, so a check of both compiles uat once.
  add_subdirectory(${FOLDER} _deps/uat-build)
elseif(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(uat GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
  FetchContent_MakeAvailable(uat)
else()
  find_package(uat REQUIRED)
endif()

add_executable(round_trip round_trip.c)
set_target_properties(round_trip PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(round_trip PRIVATE uat::uat m)

foreach(library runtime runtime_static)
  add_executable(predict_${library} predict.c)
  target_link_libraries(predict_${library} PRIVATE uat::${library})
endforeach()
