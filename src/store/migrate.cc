#include "store/migrate.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/dialect.h"

namespace lifeboat {
std::span<const EmbeddedFile> MigrationFiles();
}  // namespace lifeboat

namespace lifeboat::store {
namespace {

int VersionOfMigration(const EmbeddedFile& file) {
  return static_cast<int>(ParseInteger(file.name.substr(0, file.name.find('_'))).value());
}

Result<int> AppliedSchemaVersion(Session& session) {
  if (!TRY(session.Find<int>("SELECT 1 FROM {tables} t WHERE name = 'schema_migration'"))) return 0;
  return session.Get<int>("SELECT COALESCE(MAX(version), 0) FROM schema_migration");
}

std::unexpected<Error> SchemaTooNew(int version, int latest) {
  return Fail(kUnsupported,
              "The database has schema version {}, which is newer than this Lifeboat knows ({}). "
              "Run the release that upgraded it, or a later one.",
              version, latest);
}

/// The words of a statement, without its comments.
std::vector<std::string_view> WordsOfStatement(std::string_view statement) {
  std::vector<std::string_view> words;
  for (const std::string_view line : Split(statement, '\n')) {
    words.append_range(Split(line.substr(0, line.find("--")), ' '));
  }
  std::erase(words, "");
  return words;
}

Status ApplyMigration(Session& session, const EmbeddedFile& file) {
  TRY(session.LiftTimeouts());
  TRY(session.Lock(std::array{NamedLock{"schema", LockMode::kExclusive}}));
  TRY(session.Execute(
      "CREATE TABLE IF NOT EXISTS schema_migration ("
      "version INTEGER PRIMARY KEY, name TEXT NOT NULL, applied_at BIGINT NOT NULL)"));
  const int version = VersionOfMigration(file);
  if (TRY(AppliedSchemaVersion(session)) >= version) return {};  // Another replica was first.
  for (const std::string_view statement : SplitStatements(file.content)) {
    TRY(session.Execute(statement));
  }
  TRY(session.Execute("INSERT INTO schema_migration VALUES ($1, $2, {now})", version, file.name));
  return {};
}

}  // namespace

Result<SchemaVersions> Migrate(Database& database) { return Migrate(database, MigrationFiles()); }

Result<SchemaVersions> Migrate(Database& database, std::span<const EmbeddedFile> migrations) {
  const int before = TRY(database.Read(AppliedSchemaVersion));
  const int latest = VersionOfMigration(migrations.back());
  if (before > latest) return SchemaTooNew(before, latest);
  for (const EmbeddedFile& file : migrations) {
    if (VersionOfMigration(file) <= before) continue;
    const Status applied =
        database.Write([&](Session& session) { return ApplyMigration(session, file); });
    if (!applied) {
      return Fail(applied.error().kind, "Cannot apply the migration {}: {}", file.name,
                  applied.error().message);
    }
  }
  return SchemaVersions{before, latest};
}

Status RequireLatestSchema(Database& database) {
  const int version = TRY(database.Read(AppliedSchemaVersion));
  const int latest = VersionOfMigration(MigrationFiles().back());
  if (version == latest) return {};
  if (version > latest) return SchemaTooNew(version, latest);
  if (version == 0) return Fail(kNotFound, "The database holds no catalog");
  return Fail(kUnsupported,
              "The database has schema version {}, and this Lifeboat has {}. Use the release that "
              "serves it, or run `lifeboat migrate` first.",
              version, latest);
}

std::map<std::string, std::string> SchemaObjects() {
  std::map<std::string, std::string> objects;
  for (const EmbeddedFile& file : MigrationFiles()) {
    for (const std::string_view statement : SplitStatements(file.content)) {
      const std::vector<std::string_view> words = WordsOfStatement(statement);
      if (words[0] != "CREATE" && words[0] != "DROP") continue;
      const std::string_view word = words[words[1] == "UNIQUE" ? 3 : 2];
      const std::string name(word.substr(0, word.find(';')));
      objects[name] = fmt::format("{}", fmt::join(words, " "));
      if (words[0] == "DROP") objects.erase(name);
    }
  }
  return objects;
}

}  // namespace lifeboat::store
