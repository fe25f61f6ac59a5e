# The parsers above the iceberg layer come as single files: their layers are slow to compile.
set(parsers api/entity_tags.cc api/paging.cc api/router.cc catalog/identifier.cc http/url.cc
            storage/location.cc)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(fuzzed_parsers OBJECT ${parsers})
target_link_libraries(fuzzed_parsers PUBLIC lifeboat_iceberg)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(fuzz ${sources})
# The search should follow the product's branches, not those of the checks.
target_compile_options(fuzz PRIVATE -fno-sanitize=fuzzer-no-link,undefined)
target_link_libraries(fuzz PRIVATE fuzzed_parsers)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
