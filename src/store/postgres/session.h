#pragma once

#include <memory>
#include <optional>

#include "store/database.h"
#include "store/postgres/connector.h"

namespace lifeboat::store {

/// A pooled connection. Statements whose results nobody reads (BEGIN, locks, Send) travel with the
/// next one, so a transaction costs one round trip for each Run and one to end.
class PostgresSession final : public Session {
 public:
  PostgresSession(PostgresConnector& connector, std::unique_ptr<PostgresWire> wire)
      : connector_(connector), wire_(std::move(wire)) {}

  // Each makes one attempt.
  Status Read(const Database::Body& body);
  Status Write(const Database::Body& body);

  /// Whether the last attempt changed nothing, and failed for a reason that may have passed.
  bool WorthRetrying() const { return fault_ && fault_->worth_retrying; }
  bool Usable() const { return !wire_->lost(); }

  Result<std::int64_t> Run(std::string_view sql, std::span<const Value> parameters,
                           const RowVisitor& visit) override;
  Status RunUnread(std::string_view sql, std::span<const Value> parameters) override;
  Status Lock(std::span<const NamedLock> locks) override;
  Status LiftTimeouts() override;

 private:
  void Reset();
  Status Commit();

  PostgresConnector& connector_;
  const std::unique_ptr<PostgresWire> wire_;

  // Of the present attempt.
  std::optional<Duration> timeout_;
  std::optional<PostgresFault> fault_;  ///< Once set, it fails every statement.
};

}  // namespace lifeboat::store
