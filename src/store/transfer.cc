#include "store/transfer.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "store/migrate.h"

// Names in these statements come from the schema, and are quoted as identifiers.
#include "store/sql.h"

namespace lifeboat::store {
namespace {

/// Enough to hide the round trip, and far below PostgreSQL's 65,535 parameters for any table.
constexpr std::size_t kTransferBatchRows = 250;

struct SourceTable {
  std::string name;
  std::string identifier;
  std::vector<std::string> columns;
  std::vector<std::string> key;
};

/// Appends `name` to `tables`, after the tables that it refers to.
Status DescribeTable(Session& source, const std::string& name, std::vector<std::string>& seen,
                     std::vector<SourceTable>& tables) {
  if (std::ranges::contains(seen, name)) return {};
  seen.push_back(name);
  const auto parents =
      TRY(source.All<std::string>(R"(SELECT "table" FROM pragma_foreign_key_list($1))", name));
  for (const std::string& parent : parents) TRY(DescribeTable(source, parent, seen, tables));

  SourceTable& table = tables.emplace_back(name);
  table.identifier = TRY(source.Get<std::string>(R"(SELECT format('"%w"', $1))", name));
  table.columns = TRY(
      source.All<std::string>(R"(SELECT format('"%w"', name) FROM pragma_table_info($1))", name));
  table.key = TRY(source.All<std::string>(
      R"(SELECT format('"%w"', name) FROM pragma_table_info($1) WHERE pk > 0 ORDER BY pk)", name));
  return {};
}

Result<std::vector<SourceTable>> DescribeTables(Session& source) {
  std::vector<std::string> seen;
  std::vector<SourceTable> tables;
  const auto names = TRY(source.All<std::string>("SELECT name FROM {tables} t"));
  for (const std::string& name : names) TRY(DescribeTable(source, name, seen, tables));
  return tables;
}

/// Removes the rows that migrations put there. There are no others unless a server has run, and
/// the first thing that a server does is to create its warehouse.
Status ClearTarget(Session& target, const std::vector<SourceTable>& tables) {
  TRY(target.Execute("LOCK TABLE warehouse IN EXCLUSIVE MODE"));
  if (TRY(target.Get<bool>("SELECT EXISTS (SELECT FROM warehouse)"))) {
    return Fail(kConflict,
                "The PostgreSQL database already holds a catalog. Move to one that no server has "
                "used.");
  }
  for (const SourceTable& table : tables | std::views::reverse) {
    TRY(target.Execute(fmt::format("DELETE FROM {}", table.identifier)));
  }
  return {};
}

/// Gathers the rows of one table, and inserts them a batch at a time.
class BatchInserter {
 public:
  BatchInserter(Session& target, const SourceTable& table) : target_(target), table_(table) {}

  /// A failure comes out of Finish.
  void Add(Row row) {
    if (!status_) return;
    for (const Value& value : row) {
      const auto* text = std::get_if<std::string_view>(&value);
      values_.push_back(text != nullptr ? std::string_view(texts_.emplace_back(*text)) : value);
    }
    if (values_.size() == kTransferBatchRows * row.size()) status_ = Insert();
  }

  /// How many rows PostgreSQL has inserted.
  Result<std::int64_t> Finish() {
    TRY(status_);
    if (!values_.empty()) TRY(Insert());
    return inserted_;
  }

 private:
  Status Insert() {
    std::vector<std::string> rows;
    for (std::size_t first = 1; first <= values_.size(); first += table_.columns.size()) {
      rows.push_back(Placeholders(first, table_.columns.size()));
    }
    const std::string sql = fmt::format("INSERT INTO {} ({}) VALUES ({})", table_.identifier,
                                        fmt::join(table_.columns, ", "), fmt::join(rows, "), ("));
    inserted_ += TRY(target_.Run(sql, values_, [](Row) {}));
    values_.clear();
    texts_.clear();
    return {};
  }

  Session& target_;
  const SourceTable& table_;
  std::vector<Value> values_;
  std::deque<std::string> texts_;  ///< What values_ points to.
  std::int64_t inserted_ = 0;
  Status status_;
};

Result<std::int64_t> CopyTable(Session& source, Session& target, const SourceTable& table) {
  // In key order, because a row that refers to its own table refers to an older row.
  std::string select =
      fmt::format("SELECT {} FROM {}", fmt::join(table.columns, ", "), table.identifier);
  if (!table.key.empty()) select += fmt::format(" ORDER BY {}", fmt::join(table.key, ", "));
  BatchInserter inserter(target, table);
  TRY(source.Run(select, {}, [&](Row row) { inserter.Add(row); }));
  const std::int64_t rows = TRY(inserter.Finish());

  // SQLite's counter, not the greatest ID left, so that the IDs of purged rows stay unused.
  const auto last_id = TRY(
      source.Find<Id>("SELECT seq FROM sqlite_sequence WHERE name = $1 AND seq > 0", table.name));
  if (last_id) {
    TRY(
        target.Execute("SELECT setval(pg_get_serial_sequence($1, attname), $2) FROM pg_attribute "
                       "WHERE attrelid = to_regclass($1) AND attidentity <> ''",
                       table.identifier, *last_id));
  }
  TRY(target.Execute(fmt::format("ANALYZE {}", table.identifier)));
  return rows;
}

Result<std::vector<TransferredTable>> CopyTables(Session& source, Session& target) {
  const std::vector<SourceTable> tables = TRY(DescribeTables(source));
  TRY(target.LiftTimeouts());
  TRY(ClearTarget(target, tables));
  std::vector<TransferredTable> copied;
  for (const SourceTable& table : tables) {
    const std::int64_t rows = TRY(CopyTable(source, target, table));
    copied.push_back({table.name, rows});
  }
  return copied;
}

}  // namespace

Result<std::vector<TransferredTable>> Transfer(Database& sqlite, Database& postgres) {
  TRY(Migrate(sqlite));
  TRY(Migrate(postgres));
  return sqlite.Write([&](Session& source) {
    return postgres.Write([&](Session& target) { return CopyTables(source, target); });
  });
}

}  // namespace lifeboat::store
