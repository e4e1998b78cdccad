pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(TEST_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)

file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${units})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE wardflow EngineInternals PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS "asan;tsan")
endforeach()

# Whole workflows. Tests that take the real_data fixture are listed apart, so that CTest shows
# them as skipped where the data is absent.
file(GLOB modules CONFIGURE_DEPENDS workflows/test_*.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  set(pytest ${TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${module}
    --wardflow=$<TARGET_FILE:wardflow_cli>)
  add_test(NAME workflows/${name} COMMAND ${pytest} -m "not real_data and not slurm")
  set_tests_properties(workflows/${name} PROPERTIES LABELS asan)
  file(STRINGS ${module} uses_real_data REGEX real_data)
  if(uses_real_data)
    add_test(NAME real-data/${name} COMMAND ${pytest} -m real_data)
    set_tests_properties(real-data/${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

set_tests_properties(workflows/test_threads PROPERTIES LABELS tsan)

# Likewise those that start a Slurm cluster, where Slurm is absent.
add_test(NAME cluster/test_slurm COMMAND ${TEST_PYTHON} -B -m pytest -q -p no:cacheprovider -m slurm
  ${CMAKE_CURRENT_SOURCE_DIR}/workflows/test_slurm.py --wardflow=$<TARGET_FILE:wardflow_cli>)
set_tests_properties(cluster/test_slurm PROPERTIES SKIP_RETURN_CODE 77)

# Fuzz targets always compile, so that they stay in step; with libFuzzer they link too.
add_library(fuzzing OBJECT fuzz/fuzz.c)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
target_link_libraries(fuzzing PUBLIC wardflow EngineInternals PkgConfig::ZIP)
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  if(WARDFLOW_SANITIZE MATCHES fuzzer)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE fuzzing)
endforeach()
