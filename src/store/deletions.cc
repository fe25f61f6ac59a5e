#include "store/deletions.h"

#include "store/conditions.h"
#include "store/race.h"
#include "store/sql.h"

namespace lifeboat::store {

std::string SelectDeletions(std::string_view where) {
  constexpr std::string_view kDeletionColumns = R"(,
      d.deletion_id, d.state, t.deleted_at, d.retention_expires_at, t.deleted_by, t.purge_files,
      d.purge_job_id,)";
  return Sql("SELECT", kPlaceColumns, kTableColumns, kDeletionColumns, kIsHeld,
             ", (SELECT now_ms FROM catalog_clock)", kFromTables,
             "JOIN entity_deletion d ON d.deletion_id = t.deletion_id", where);
}

Result<std::optional<Deletion>> FindDeletion(Session& session, std::string_view deletion_id) {
  static const std::string kSql = SelectDeletions("WHERE t.deletion_id = $1");
  return session.Find<Deletion>(kSql, deletion_id);
}

Result<std::optional<Deletion>> FindDeletionOfTable(Session& session, Id table_id) {
  return session.Find<Deletion>(SelectDeletions("WHERE t.table_id = $1"), table_id);
}

Result<std::optional<Deletion>> FindNewestDeletion(Session& session, std::string_view warehouse,
                                                   std::string_view path, iceberg::Kind kind,
                                                   std::string_view name, const Reach& reach) {
  static const std::string kSql = SelectDeletions(
      Sql("WHERE w.name = $1 AND n.path = $2 AND t.status = 1 AND t.kind = $3 AND t.name = $4 AND",
          InReach(5, "n.lineage"), kNewestFirst, "LIMIT 1"));
  return session.Find<Deletion>(kSql, warehouse, path, kind, name, reach);
}

Result<std::int64_t> CountRetained(Session& session) {
  return session.Get<std::int64_t>("SELECT count(*) FROM table_meta WHERE status = 1");
}

Status InsertDeletion(Session& session, const TableRow& table, const DropTerms& terms) {
  constexpr std::string_view kInsertAction = R"(
      INSERT INTO entity_deletion (deletion_id, state, retention_expires_at)
      VALUES ($1, 'DELETED', $2))";
  constexpr std::string_view kStampRow = R"(
      deletion_id = $4, deleted_at = $5, deleted_by = $6, status = $7, purge_files = $8
      WHERE table_id = $1 AND namespace_id = $2 AND name = $3 AND status = 0 AND kind = $9
        AND NOT is_protected)";
  // SQLite rewrites the index of every column that is set, even to the value that it had.
  const std::string stamp_row =
      Sql("UPDATE table_meta SET", terms.holds_name ? "" : "holds_name = FALSE,", kStampRow);
  const std::string deletion_id = NewUuid();
  const Timestamp now = TRY(Now(session));
  TRY(session.Send(kInsertAction, deletion_id, now + terms.retention));
  return RequireMatch(session.Execute(stamp_row, table.id, table.place.namespace_id, table.name,
                                      deletion_id, now, terms.deleted_by, terms.status,
                                      terms.purge_files, table.kind));
}

Result<std::optional<Deletion>> LockDeletion(Session& session, std::string_view deletion_id) {
  TRY(session.Send("SELECT 1 FROM entity_deletion WHERE deletion_id = $1 {for_update}",
                   deletion_id));
  TRY(session.Send("SELECT 1 FROM table_meta WHERE deletion_id = $1 {for_update}", deletion_id));
  return FindDeletion(session, deletion_id);
}

Status Restore(Session& session, const Deletion& deletion, const TableRow& restored) {
  constexpr std::string_view kClearStamp = R"(
      deletion_id = NULL, deleted_at = 0, deleted_by = NULL, status = 0, purge_files = FALSE,
      metadata_location = $3, version = $4, data_bytes = $5
      WHERE table_id = $1 AND deletion_id = $2)";
  const TableRow& table = deletion.table;
  const auto update = [&](std::string_view more, const auto&... values) {
    const Pointer& pointer = restored.pointer;
    return session.Execute(Sql("UPDATE table_meta SET", more, kClearStamp), table.id, deletion.id,
                           pointer.metadata_location, pointer.version, pointer.data_bytes,
                           values...);
  };
  const bool has_its_name = table.holds_name && restored.name == table.name &&
                            restored.place.namespace_id == table.place.namespace_id;
  TRY(RequireMatch(has_its_name ? update("")
                                : update("holds_name = TRUE, namespace_id = $6, name = $7,",
                                         restored.place.namespace_id, restored.name)));
  if (restored.name != table.name) TRY(RememberName(session, table));
  return RequireMatch(
      session.Execute("DELETE FROM entity_deletion WHERE deletion_id = $1", deletion.id));
}

}  // namespace lifeboat::store
