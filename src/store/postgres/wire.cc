#include "store/postgres/wire.h"

#include <boost/container/small_vector.hpp>

#include "base/crypto.h"
#include "base/log.h"
#include "base/text.h"
#include "store/dialect.h"

namespace lifeboat::store {
namespace {

// From the catalog pg_type, where they never change.
constexpr Oid kBooleanOid = 16;
constexpr Oid kBigintOid = 20;
constexpr Oid kSmallintOid = 21;
constexpr Oid kIntegerOid = 23;
constexpr Oid kNumericOid = 1700;  // What SUM makes of BIGINT.

Value FieldValue(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view text(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  switch (PQftype(result, column)) {
    case kBooleanOid:
      return std::int64_t{text == "t" ? 1 : 0};
    case kBigintOid:
    case kSmallintOid:
    case kIntegerOid:
    case kNumericOid:
      if (const std::optional<std::int64_t> number = ParseInteger(text)) return *number;
      return text;
    default:
      return text;
  }
}

std::string_view ErrorField(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

}  // namespace

Result<TextParameters> ToTextParameters(std::span<const Value> parameters) {
  TRY(CheckParameters(parameters));
  TextParameters texts(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (const auto* text = std::get_if<std::string_view>(&parameters[i])) texts[i] = *text;
    if (const auto* number = std::get_if<std::int64_t>(&parameters[i])) {
      texts[i] = std::to_string(*number);
    }
  }
  return texts;
}

void PostgresRows::Visit(const RowVisitor& visit) const {
  boost::container::small_vector<Value, 32> values(PQnfields(result_.get()));
  for (int row = 0; row < PQntuples(result_.get()); ++row) {
    for (int column = 0; Value& value : values) value = FieldValue(result_.get(), row, column++);
    visit(Row(values.data(), values.size()));
  }
}

std::int64_t PostgresRows::Changed() const {
  if (std::string_view(PQcmdStatus(result_.get())).starts_with("SELECT")) return 0;
  return ParseInteger(PQcmdTuples(result_.get())).value_or(0);
}

PostgresWire::PostgresWire(CHandle<PGconn, PQfinish> connection)
    : connection_(std::move(connection)), descriptor_(PQsocket(connection_.get())) {
  Expect(PQsetnonblocking(connection_.get(), 1) == 0);
  Expect(PQenterPipelineMode(connection_.get()));
}

PostgresServer PostgresWire::server() const {
  return {PQhost(connection_.get()), PQhostaddr(connection_.get()), PQport(connection_.get())};
}

void PostgresWire::Add(std::string_view sql, const TextParameters& parameters) {
  auto statement = statements_.find(sql);
  if (statement == statements_.end()) {
    // Named by its text, so that no pooler can ever run another statement in its place.
    statement = statements_.emplace(sql, Prepared{Hex(Sha256(sql).substr(0, 8))}).first;
  }
  const char* name = statement->second.name.c_str();
  if (!std::exchange(statement->second.on_server, true)) {
    const std::string translated = Translate(sql, Dialect::kPostgres);
    Expect(PQsendPrepare(connection_.get(), name, translated.c_str(), 0, nullptr));
    awaited_.push_back({&*statement, /*is_preparation=*/true});
  }
  boost::container::small_vector<const char*, 16> values;
  for (const auto& text : parameters) values.push_back(text ? text->c_str() : nullptr);
  Expect(PQsendQueryPrepared(connection_.get(), name, static_cast<int>(values.size()),
                             values.data(), nullptr, nullptr, /*resultFormat=*/0));
  awaited_.push_back({&*statement});
}

void PostgresWire::EndBatch() {
  Expect(PQpipelineSync(connection_.get()));
  awaited_.emplace_back();
}

bool PostgresWire::Flush() {
  const int unsent = PQflush(connection_.get());
  Expect(unsent >= 0);
  return unsent <= 0;
}

void PostgresWire::Receive() { Expect(PQconsumeInput(connection_.get())); }

std::optional<BatchOutcome> PostgresWire::TakeOutcome() {
  while (!loss_ && !awaited_.empty() && PQisBusy(connection_.get()) == 0) {
    CHandle<PGresult, PQclear> result(PQgetResult(connection_.get()));
    if (!result) {  // It separates one statement's result from the next.
      Expect(PQstatus(connection_.get()) == CONNECTION_OK);
      continue;
    }
    const Awaited awaited = awaited_.front();
    awaited_.pop_front();
    if (awaited.statement != nullptr) {
      Record(awaited, std::move(result));
    } else if (PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC) {
      return std::exchange(outcome_, {});
    } else {
      Lose(PQresultErrorMessage(result.get()), /*worth_retrying=*/true);
    }
  }
  if (loss_) return std::unexpected(*loss_);
  return std::nullopt;
}

void PostgresWire::Expect(int succeeded) {
  if (succeeded == 0) Lose(PQerrorMessage(connection_.get()), /*worth_retrying=*/true);
}

void PostgresWire::Lose(std::string_view reason, bool worth_retrying) {
  if (loss_) return;
  Log(LogLevel::kWarning, "Lost a connection to the database", {{"reason", Trim(reason)}});
  loss_ = {{kUnavailable, "The connection to the database was lost. Try again."}, worth_retrying};
}

void PostgresWire::Record(const Awaited& awaited, CHandle<PGresult, PQclear> result) {
  auto& [sql, prepared] = *awaited.statement;
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK) {
    if (outcome_ && !awaited.is_preparation) outcome_->emplace_back(std::move(result));
    return;
  }
  if (awaited.is_preparation) prepared.on_server = false;
  if (outcome_) outcome_ = std::unexpected(FaultOf(result.get(), sql));
}

/// The codes are those of PostgreSQL's appendix "Error Codes".
PostgresFault PostgresWire::FaultOf(const PGresult* result, std::string_view sql) {
  const std::string_view code = ErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view message = ErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  if (code == "23505") return {{kAlreadyExists, "It already exists"}};
  if (code == "54000") return {{kInvalid, "A name or location is too long for the database"}};
  if (code == "42P05" || code == "26000") {
    return {{kInternal, "Prepared statements got mixed up. Run the pooler in session mode."}};
  }

  // A server that has become read-only may have handed over to another that the URL names.
  if (ErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR" || code == "25006") {
    Lose(code.empty() ? PQresultErrorMessage(result) : message, /*worth_retrying=*/true);
    return *loss_;
  }
  const bool lost_race = code == "40001" || code == "40P01";
  if (lost_race || code == "55P03" || code == "57014" || code.starts_with("53")) {
    Log(LogLevel::kWarning, "The database gave up on a statement", {{"reason", message}});
    if (code == "53100") return {{kUnavailable, "The database's disk is full"}};
    return {{kUnavailable, "The database is too busy or too full. Try again."}, lost_race};
  }
  return {{kInternal, fmt::format("PostgreSQL: {} ({}), in: {}", message, code, Trim(sql))}};
}

}  // namespace lifeboat::store
