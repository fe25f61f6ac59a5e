#include "store/events.h"

#include "store/conditions.h"
#include "store/sql.h"

namespace lifeboat::store {

Status AppendEvent(Session& session, Id warehouse_id, std::span<const Id> lineage,
                   Audience audience, const Event& event) {
  constexpr std::string_view kSql = R"(
      INSERT INTO event (warehouse_id, occurred_at, lineage, audience, actor, action, path, kind,
                         name, details, event_id)
      VALUES ($1, (SELECT now_ms FROM catalog_clock), $2, $3, $4, $5, $6, $7, $8, $9, $10))";
  return session.Send(kSql, warehouse_id, FormatIds(lineage), audience, event.actor, event.action,
                      event.path, event.kind, event.name, event.details, NewUuid());
}

Result<std::vector<LoggedEvent>> ListEvents(Session& session, Id warehouse_id, const Reach& restore,
                                            const Reach& govern, const EventFilter& filter,
                                            std::string_view before, std::int64_t limit) {
  constexpr std::string_view kMatching = R"(
      SELECT event_id, occurred_at, actor, action, path, kind, name, details FROM event e
      WHERE warehouse_id IN ($1, 0) AND event_id < $2 AND occurred_at >= $3 AND occurred_at <= $4
        AND (CAST($5 AS TEXT) IS NULL OR name = $5)
        AND (CAST($6 AS TEXT) IS NULL OR actor = $6)
        AND (CAST($7 AS TEXT) IS NULL OR action = $7))";
  const std::string sql =
      Sql(kMatching, "AND", IsWithinPath(8, "path"), "AND ($9 OR audience < 2 AND",
          IsBeneath(10, "e.lineage"), "AND (audience = 0 OR", IsBeneath(11, "e.lineage"),
          ")) ORDER BY event_id DESC LIMIT $12");
  return session.All<LoggedEvent>(sql, warehouse_id, before, filter.since.value_or(Timestamp()),
                                  filter.until.value_or(Timestamp::max()), filter.name,
                                  filter.actor, filter.action, filter.path, restore.everything,
                                  restore.namespaces, govern.namespaces, limit);
}

Result<std::vector<Activity>> ListActivity(Session& session, std::string_view event_id) {
  return session.All<Activity>(
      "SELECT warehouse_id, max(event_id) FROM event WHERE event_id > $1 GROUP BY warehouse_id",
      event_id);
}

}  // namespace lifeboat::store
