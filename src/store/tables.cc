#include "store/tables.h"

#include "store/conditions.h"
#include "store/race.h"
#include "store/sql.h"

namespace lifeboat::store {
namespace {

/// Takes a NameQuery.
constexpr std::string_view kNamePage =
    "namespace_id = $1 AND status = $2 AND kind = $3 AND name > $4 ORDER BY name LIMIT $5";

std::string SelectTables(std::string_view where) {
  return Sql("SELECT", kPlaceColumns, kTableColumns, kFromTables, where);
}

/// Walks as many rows as there are grants. Nothing if that leaves both the page and the walk open.
Result<std::optional<std::vector<std::string>>> WalkForGrantedNames(Session& session,
                                                                    const NameQuery& query,
                                                                    const TableGrants& grants) {
  NameQuery first = query;
  first.limit = 1;
  const auto end = TRY(session.Find<std::string>(
      Sql("SELECT name FROM table_meta WHERE", kNamePage, "OFFSET $6"), first, grants.count));
  auto names = TRY(session.All<std::string>(
      Sql("SELECT DISTINCT name FROM table_meta t WHERE", IsGranted(6),
          end ? "AND name <= $9 AND" : "AND CAST($9 AS TEXT) IS NULL AND", kNamePage),
      query, grants, end));
  if (end && std::ssize(names) < query.limit) return std::nullopt;
  return names;
}

}  // namespace

Result<std::optional<TableRow>> FindNameHolder(Session& session, std::string_view warehouse,
                                               std::string_view path, std::string_view name) {
  static const std::string kSql = SelectTables(
      "WHERE w.name = $1 AND n.path = $2 AND n.deleted_at = 0 AND t.name = $3 AND t.holds_name");
  return session.Find<TableRow>(kSql, warehouse, path, name);
}

Result<std::optional<TableRow>> FindNameHolder(Session& session, Id namespace_id,
                                               std::string_view name) {
  static const std::string kSql =
      SelectTables("WHERE t.namespace_id = $1 AND t.name = $2 AND t.holds_name");
  return session.Find<TableRow>(kSql, namespace_id, name);
}

Result<std::optional<TableRow>> FindTable(Session& session, Id table_id) {
  static const std::string kSql = SelectTables("WHERE t.table_id = $1");
  return session.Find<TableRow>(kSql, table_id);
}

Status LockTable(Session& session, const TableRow& table) {
  constexpr std::string_view kSql = R"(
      SELECT table_id FROM table_meta
      WHERE table_id = $1 AND namespace_id = $2 AND name = $3 AND status = $4 AND kind = $5
      {for_update})";
  const auto locked = TRY(session.Find<Id>(kSql, table.id, table.place.namespace_id, table.name,
                                           table.status, table.kind));
  if (!locked) return RaceLost();
  return {};
}

void ConfirmLive(Database& database, EventLoop& loop, Id table_id, std::int64_t version,
                 std::move_only_function<void(std::optional<std::int64_t>)> done) {
  constexpr std::string_view kSql = R"(
      SELECT (SELECT rules_version FROM catalog_state) FROM table_meta
      WHERE table_id = $1 AND version = $2 AND status = 0)";
  const std::array<Value, 2> parameters{table_id, version};
  database.Lookup(loop, kSql, parameters, [done = std::move(done)](Result<Row> row) mutable {
    done(row && !row->empty() ? std::optional(FromRow<std::int64_t>(*row)) : std::nullopt);
  });
}

Result<std::vector<std::string>> ListNames(Session& session, const NameQuery& query) {
  return session.All<std::string>(Sql("SELECT DISTINCT name FROM table_meta WHERE", kNamePage),
                                  query);
}

Result<std::vector<std::string>> ListOwnedNames(Session& session, const NameQuery& query,
                                                Id owner) {
  return session.All<std::string>(
      Sql("SELECT DISTINCT name FROM table_meta WHERE owner_id = $6 AND", kNamePage), query, owner);
}

Result<std::vector<std::string>> ListGrantedNames(Session& session, const NameQuery& query,
                                                  const TableGrants& grants) {
  if (grants.count >= query.limit) {
    if (auto names = TRY(WalkForGrantedNames(session, query, grants))) return *std::move(names);
  }
  // Materialized, so that the cost follows the caller's grants and not the size of the namespace.
  return session.All<std::string>(
      Sql("WITH granted AS MATERIALIZED (SELECT namespace_id, status, kind, name FROM table_meta",
          "WHERE table_id IN", GrantedTables(6), ") SELECT DISTINCT name FROM granted WHERE",
          kNamePage),
      query, grants);
}

Result<Id> InsertTable(Session& session, const TableRow& table) {
  const Pointer& pointer = table.pointer;
  constexpr std::string_view kSql = R"(
      INSERT INTO table_meta (namespace_id, kind, name, metadata_location, version, table_uuid,
                              data_bytes, owner_id)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING table_id)";
  return RacingForName(session.Get<Id>(kSql, table.place.namespace_id, table.kind, table.name,
                                       pointer.metadata_location, pointer.version, pointer.uuid,
                                       pointer.data_bytes, table.owner_id));
}

Status SwapPointer(Session& session, const TableRow& table, const Pointer& next) {
  constexpr std::string_view kSql = R"(
      UPDATE table_meta SET metadata_location = $3, version = $4, table_uuid = $5, data_bytes = $6
      WHERE table_id = $1 AND version = $2 AND status = 0)";
  return RequireMatch(session.Execute(kSql, table.id, table.pointer.version, next.metadata_location,
                                      next.version, next.uuid, next.data_bytes));
}

Status MoveTable(Session& session, const TableRow& table, Id namespace_id, std::string_view name) {
  constexpr std::string_view kSql = R"(
      UPDATE table_meta SET namespace_id = $2, name = $3, version = $4
      WHERE table_id = $1 AND status = 0)";
  TRY(RequireMatch(session.Execute(kSql, table.id, namespace_id, name, NewVersion())));
  return RememberName(session, table);
}

Status DeleteLiveTable(Session& session, Id table_id) {
  return RequireMatch(session.Execute(
      "DELETE FROM table_meta WHERE table_id = $1 AND deletion_id IS NULL", table_id));
}

Status RememberName(Session& session, const TableRow& table) {
  return session.Send("INSERT INTO table_former_name VALUES ($1, $2) ON CONFLICT DO NOTHING",
                      table.id, table.name);
}

Status SetTableProtected(Session& session, Id table_id, bool is_protected) {
  return RequireMatch(
      session.Execute("UPDATE table_meta SET is_protected = $2 WHERE table_id = $1 AND status = 0",
                      table_id, is_protected));
}

}  // namespace lifeboat::store
