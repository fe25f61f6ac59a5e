find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

lifeboat_layer(app USES api PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)
# Slow to compile and seldom changed, so it stays out of the folder's unit.
set_source_files_properties(command_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(lifeboat main.cc)
target_link_libraries(lifeboat PRIVATE lifeboat_app)
# The hosts that run it have an older C++ library than the compiler's.
target_link_options(lifeboat PRIVATE $<$<CONFIG:Release>:-static-libstdc++>)
set_target_properties(lifeboat PROPERTIES UNITY_BUILD OFF)
