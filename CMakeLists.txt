cmake_minimum_required(VERSION 3.24)
project(colinea LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Link-time optimisation could move code of one instruction set into another's path.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Without fused multiply-adds, every instruction set rounds alike.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
include_directories(cpp)

file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
file(GLOB host_sources CONFIGURE_DEPENDS cpp/*/*.cpp)
list(REMOVE_ITEM host_sources ${binding_sources})
file(GLOB kernel_sources CONFIGURE_DEPENDS cpp/*/kernels/*.cpp)
pybind11_add_module(_core ${binding_sources} ${host_sources})
target_link_libraries(_core PRIVATE Threads::Threads)

# pybind11 takes longer to compile than all the rest, so the bindings are compiled as one file.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${host_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Compiles every kernel once more, into the namespace colinea::<name>.
function(add_kernels name)
  add_library(kernels_${name} OBJECT ${kernel_sources})
  target_compile_definitions(kernels_${name} PRIVATE COLINEA_TARGET=${name})
  target_compile_options(kernels_${name} PRIVATE ${ARGN})
  target_link_libraries(_core PRIVATE kernels_${name})
endfunction()

add_kernels(baseline)
# The compiler is asked, as the code asks it: a Mac may build for the other architecture.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" is_x86_64)
if(is_x86_64)
  add_kernels(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_kernels(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni
              -mbmi -mbmi2 -mpopcnt)
endif()

install(TARGETS _core DESTINATION colinea)
