cmake_minimum_required(VERSION 4.4)
project(lifeboat VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An Apache Iceberg REST catalog in which DROP TABLE can be undone")

option(LIFEBOAT_TESTS "Build the unit tests" OFF)
option(LIFEBOAT_FUZZ "Build the fuzzer, which needs Clang" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Lifeboat needs GCC 16, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and remove ${PROJECT_BINARY_DIR}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and scanning keeps files out of unity builds.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# GCC reports -Wmaybe-uninitialized inside its own std::expected, and -Wsubobject-linkage for .cc
# files that a unity build includes.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-subobject-linkage>")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

include(cmake/Layer.cmake)
include(cmake/Embed.cmake)

# A folder may use only those before it.
foreach(layer base http iceberg storage store auth catalog purge api app)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(bench)
include(cmake/Package.cmake)

if(LIFEBOAT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/simulation)
endif()

if(LIFEBOAT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
