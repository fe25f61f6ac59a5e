#include "store/idempotency.h"

namespace lifeboat::store {

Result<std::optional<Outcome>> FindOutcome(Session& session, std::string_view key) {
  return session.Find<Outcome>(
      "SELECT fingerprint, error_status, note FROM idempotency_key WHERE request_key = $1", key);
}

Result<bool> InsertOutcome(Session& session, std::string_view key, const Outcome& outcome,
                           Duration lifetime) {
  // Each new key clears two expired ones, which keeps the table small without a background job.
  constexpr std::string_view kClearExpired = R"(
      DELETE FROM idempotency_key WHERE request_key IN (
        SELECT request_key FROM idempotency_key WHERE expires_at < $1
        ORDER BY expires_at LIMIT 2 {for_update} {skip_locked}))";
  const Timestamp now = TRY(Now(session));
  const std::int64_t inserted = TRY(session.Execute(
      "INSERT INTO idempotency_key VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING", key,
      outcome.fingerprint, now + lifetime, outcome.error_status, outcome.note));
  TRY(session.Send(kClearExpired, now));
  return inserted == 1;
}

Status SetOutcomeNote(Session& session, std::string_view key, std::string_view note) {
  return session.Send("UPDATE idempotency_key SET note = $2 WHERE request_key = $1", key, note);
}

}  // namespace lifeboat::store
