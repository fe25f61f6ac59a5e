find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)

lifeboat_layer(store USES base storage PRIVATE PostgreSQL::PostgreSQL SQLite3::SQLite3)
lifeboat_embed(lifeboat_store MigrationFiles ${CMAKE_CURRENT_SOURCE_DIR}/migrations)
