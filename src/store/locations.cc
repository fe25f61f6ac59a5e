#include "store/locations.h"

#include <map>

#include "store/sql.h"

namespace lifeboat::store {
namespace {

constexpr std::string_view kSelectLocations = "SELECT table_id, location, is_generated FROM";

std::vector<std::string> SelfAndParents(const storage::Location& location) {
  std::vector<std::string> texts;
  for (std::optional at = location; at; at = at->Parent()) texts.push_back(at->str());
  return texts;
}

}  // namespace

Result<std::vector<LocationRow>> ListLocations(Session& session, Id table_id) {
  return session.All<LocationRow>(
      Sql(kSelectLocations, "table_location WHERE table_id = $1 ORDER BY location"), table_id);
}

Result<std::vector<LocationRow>> FindEnclosing(Session& session,
                                               const storage::Location& location) {
  const std::vector<std::string> texts = SelfAndParents(location);
  std::vector<LocationRow> rows;
  TRY(session.Run(Sql(kSelectLocations, "(VALUES (", Placeholders(1, texts.size(), "), ("),
                      ")) AS wanted CROSS JOIN table_location WHERE location = wanted.column1"),
                  std::vector<Value>(texts.begin(), texts.end()),
                  [&](Row row) { rows.push_back(FromRow<LocationRow>(row)); }));
  return rows;
}

Result<std::vector<LocationRow>> FindEnclosed(Session& session, const storage::Location& location,
                                              Id except, std::int64_t limit) {
  // '0' is the byte after '/'.
  return session.All<LocationRow>(
      Sql(kSelectLocations, "table_location WHERE location > $1 AND location < $2",
          "AND table_id <> $3 ORDER BY location LIMIT $4"),
      location.str() + '/', location.str() + '0', except, limit);
}

Status LockLocations(Session& session, std::span<const storage::Location> locations) {
  // Exclusive on each and shared on its parents: /a and /a/b then exclude each other, while /a/b
  // and /a/c do not.
  std::map<std::string, LockMode> modes;
  for (const storage::Location& location : locations) {
    for (std::string& text : SelfAndParents(location)) {
      modes.emplace(std::move(text), LockMode::kShared);
    }
    modes[location.str()] = LockMode::kExclusive;
  }
  std::vector<NamedLock> locks;
  locks.reserve(modes.size());
  for (const auto& [name, mode] : modes) locks.push_back({name, mode});
  return locks.empty() ? Status() : session.Lock(locks);
}

Status InsertLocation(Session& session, const LocationRow& row) {
  return session.Send("INSERT INTO table_location VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                      row.table_id, row.location, row.is_generated);
}

}  // namespace lifeboat::store
