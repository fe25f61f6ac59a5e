#include "store/namespaces.h"

#include <algorithm>

#include "store/conditions.h"
#include "store/race.h"
#include "store/sql.h"

namespace lifeboat::store {
namespace {

constexpr std::string_view kFromNamespaces =
    "FROM warehouse w JOIN namespace_meta n ON n.warehouse_id = w.warehouse_id";

/// Nearly every request asks this. With IN or ORDER BY, SQLite would build a table each time.
Result<std::vector<Ancestor>> SelectAncestors(Session& session, std::span<const Id> ids,
                                              std::string_view lock) {
  constexpr std::string_view kSql = R"(
      SELECT namespace_id, deleted_at > 0, is_protected,
             soft_delete, retention_ms, release_names, always_purge, require_if_match
      FROM {ids $1} AS a CROSS JOIN namespace_meta n WHERE n.namespace_id = a.id)";
  auto rows = TRY(session.All<Ancestor>(Sql(kSql, lock), FormatIds(ids)));
  std::ranges::sort(rows, {}, &Ancestor::namespace_id);
  rows.erase(std::ranges::unique(rows, {}, &Ancestor::namespace_id).begin(), rows.end());
  return rows;
}

std::string SelectNamespaces(std::string_view where) {
  return Sql("SELECT", kPlaceColumns, ", n.properties, n.owner_id", kFromNamespaces, where);
}

}  // namespace

Result<std::optional<NamespaceRow>> FindLiveNamespace(Session& session, std::string_view warehouse,
                                                      std::string_view path) {
  return session.Find<NamespaceRow>(
      SelectNamespaces("WHERE w.name = $1 AND n.path = $2 AND n.deleted_at = 0"), warehouse, path);
}

Result<std::optional<NamespaceRow>> FindNamespace(Session& session, Id namespace_id) {
  return session.Find<NamespaceRow>(SelectNamespaces("WHERE n.namespace_id = $1"), namespace_id);
}

Result<std::vector<Place>> ListHiddenNamespaces(Session& session, std::string_view warehouse,
                                                std::string_view path) {
  return session.All<Place>(Sql("SELECT", kPlaceColumns, kFromNamespaces,
                                "WHERE w.name = $1 AND n.path = $2 AND n.deleted_at > 0"),
                            warehouse, path);
}

Result<std::vector<std::string>> ListChildPaths(Session& session, Id parent_id,
                                                const std::vector<Id>* among,
                                                std::string_view after, std::int64_t limit) {
  constexpr std::string_view kChildren =
      "SELECT path FROM namespace_meta WHERE parent_id = $1 AND deleted_at = 0 AND path > $2";
  if (among == nullptr) {
    return session.All<std::string>(Sql(kChildren, "ORDER BY path LIMIT $3"), parent_id, after,
                                    limit);
  }
  return session.All<std::string>(
      Sql(kChildren, "AND namespace_id IN {ids $4} ORDER BY path LIMIT $3"), parent_id, after,
      limit, FormatIds(*among));
}

Result<std::vector<Id>> NamespacesLeadingTo(Session& session, const Reach& describe,
                                            const Reach& restore) {
  constexpr std::string_view kGrantedOrOwned = R"(
      SELECT lineage FROM namespace_meta WHERE namespace_id IN (
        SELECT namespace_id FROM namespace_meta
        WHERE namespace_id IN {ids $1} AND (deleted_at = 0 OR namespace_id IN {ids $2})
        UNION SELECT namespace_id FROM table_meta WHERE owner_id = $3 AND status < 2
        UNION SELECT namespace_id FROM table_meta t WHERE table_id IN)";
  const auto lineages = TRY(session.All<std::vector<Id>>(
      Sql(kGrantedOrOwned, GrantedTables(4), "AND (status = 0 OR status = 1 AND", IsGranted(7),
          "))"),
      describe.namespaces, restore.namespaces, describe.owner, describe.tables, restore.tables));
  std::vector<Id> ids;
  for (const auto& lineage : lineages) ids.append_range(lineage);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

Result<std::vector<Ancestor>> ReadAncestors(Session& session, std::span<const Id> ids) {
  return SelectAncestors(session, ids, "");
}

Result<std::vector<Ancestor>> LockAncestors(Session& session, std::span<const Id> ids,
                                            LockMode mode) {
  return SelectAncestors(session, ids,
                         mode == LockMode::kShared ? "{lock_order namespace_id} {for_share n}"
                                                   : "{lock_order namespace_id} {for_update n}");
}

Result<Children> FindChildren(Session& session, Id namespace_id) {
  constexpr std::string_view kSql = R"(
      SELECT EXISTS (SELECT 1 FROM table_meta WHERE namespace_id = $1 AND status = 0)
             OR EXISTS (SELECT 1 FROM namespace_meta WHERE parent_id = $1 AND deleted_at = 0),
             EXISTS (SELECT 1 FROM table_meta WHERE namespace_id = $1)
             OR EXISTS (SELECT 1 FROM namespace_meta WHERE parent_id = $1))";
  return session.Get<Children>(kSql, namespace_id);
}

Result<Place> InsertNamespace(Session& session, const Place& parent, std::string_view path,
                              std::string_view properties, std::optional<Id> owner_id) {
  constexpr std::string_view kSql = R"(
      INSERT INTO namespace_meta (warehouse_id, parent_id, path, lineage, properties, owner_id)
      VALUES ($1, $2, $3, '', $4, $5) RETURNING namespace_id)";
  const auto parent_id = parent.lineage.empty() ? std::nullopt : std::optional(parent.namespace_id);
  Place place = parent;
  place.path = path;
  place.namespace_id = TRY(RacingForName(
      session.Get<Id>(kSql, parent.warehouse.id, parent_id, path, properties, owner_id)));
  place.lineage.push_back(place.namespace_id);
  TRY(session.Send("UPDATE namespace_meta SET lineage = $2 WHERE namespace_id = $1",
                   place.namespace_id, FormatIds(place.lineage)));
  return place;
}

Status SetNamespaceProperties(Session& session, Id namespace_id, std::string_view properties) {
  return RequireMatch(
      session.Execute("UPDATE namespace_meta SET properties = $2 WHERE namespace_id = $1",
                      namespace_id, properties));
}

Status SetPolicyOverrides(Session& session, Id namespace_id, const PolicyOverrides& overrides) {
  constexpr std::string_view kSql = R"(
      UPDATE namespace_meta SET soft_delete = $2, retention_ms = $3, release_names = $4,
                                always_purge = $5, require_if_match = $6
      WHERE namespace_id = $1)";
  return RequireMatch(session.Execute(kSql, namespace_id, overrides.soft_delete,
                                      overrides.retention, overrides.release_names,
                                      overrides.always_purge, overrides.require_if_match));
}

Status HideNamespace(Session& session, Id namespace_id) {
  constexpr std::string_view kSql = R"(
      UPDATE namespace_meta SET deleted_at = (SELECT now_ms FROM catalog_clock)
      WHERE namespace_id = $1)";
  return RequireMatch(session.Execute(kSql, namespace_id));
}

Status ReviveNamespace(Session& session, Id namespace_id) {
  return RequireMatch(session.Execute(
      "UPDATE namespace_meta SET deleted_at = 0 WHERE namespace_id = $1", namespace_id));
}

Status DeleteNamespace(Session& session, Id namespace_id) {
  return RequireMatch(
      session.Execute("DELETE FROM namespace_meta WHERE namespace_id = $1", namespace_id));
}

Status SetNamespaceProtected(Session& session, Id namespace_id, bool is_protected) {
  return RequireMatch(
      session.Execute("UPDATE namespace_meta SET is_protected = $2 WHERE namespace_id = $1",
                      namespace_id, is_protected));
}

}  // namespace lifeboat::store
