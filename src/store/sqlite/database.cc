#include <boost/container/small_vector.hpp>
#include <mutex>
#include <unordered_map>

#include "store/open.h"
#include "store/pool.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/file.h"
#include "store/sqlite/writer.h"

namespace lifeboat::store {
namespace {

/// Reads are short and use the processor, so more would add only memory: up to 2 MB each.
constexpr std::size_t kSqliteReadersMax = 16;

/// A row that outlives its statement. One of the usual size needs no allocation.
class RowCopy {
 public:
  void Assign(Row row) {
    values_.assign(row.begin(), row.end());
    std::size_t size = 0;
    for (const Value& value : values_) {
      if (const auto* text = std::get_if<std::string_view>(&value)) size += text->size();
    }
    bytes_.resize(size, boost::container::default_init);
    char* next = bytes_.data();
    for (Value& value : values_) {
      if (auto* text = std::get_if<std::string_view>(&value)) {
        *text = {next, text->copy(next, text->size())};
        next += text->size();
      }
    }
  }

  Row row() const { return {values_.data(), values_.size()}; }

 private:
  Values values_;
  boost::container::small_vector<char, 1024> bytes_;
};

class SqliteDatabase final : public Database {
 public:
  SqliteDatabase(std::filesystem::path file, std::unique_ptr<SqliteConnection> writer)
      : file_(std::move(file)),
        writer_(std::move(writer)),
        readers_(kSqliteReadersMax, kSqliteBusyTimeout, [this] { return OpenReader(); }) {}

  void Lookup(EventLoop& loop, std::string_view sql, std::span<const Value> parameters,
              LookupCallback done) override {
    // The statement ends before `done` runs, or a lookup made by `done` would share its snapshot.
    RowCopy found;
    done([&]() -> Result<Row> {
      TRY(TRY(ReaderOf(loop))->Run(sql, parameters, [&](Row row) { found.Assign(row); }));
      return found.row();
    }());
  }

  bool batches() const override { return true; }
  Status Batch(const std::function<void()>& work) override { return writer_.Batch(work); }
  void WhenDurable(const std::function<void()>& step) override { writer_.WhenDurable(step); }

  PoolUsage Usage() override {
    PoolUsage usage = readers_.Usage();
    usage.waiting += writer_.Waiting();
    return usage;
  }

 private:
  Status RunRead(const Body& body) override {
    if (writer_.InBatch()) return writer_.Write(body);
    const auto reader = TRY(readers_.Borrow());
    return body(*reader);
  }

  Status RunWrite(const Body& body) override { return writer_.Write(body); }

  Result<std::unique_ptr<SqliteConnection>> OpenReader() const {
    auto reader = SqliteConnection::Open(file_);
    if (!reader) {
      return Fail(kUnavailable, "The database is unavailable: {}", reader.error().message);
    }
    TRY((*reader)->Execute("PRAGMA query_only = ON"));
    return reader;
  }

  Result<SqliteConnection*> ReaderOf(const EventLoop& loop) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<SqliteConnection>& reader = loop_readers_[&loop];
    if (!reader) reader = TRY(OpenReader());
    return reader.get();
  }

  const std::filesystem::path file_;
  SqliteWriter writer_;  ///< Closed last, which folds the WAL into the file.
  Pool<SqliteConnection> readers_;
  std::mutex mutex_;
  std::unordered_map<const EventLoop*, std::unique_ptr<SqliteConnection>> loop_readers_;
};

}  // namespace

Result<std::unique_ptr<Database>> OpenSqlite(const std::filesystem::path& file) {
  // SQLite would take a relative name that starts with "file:" for a URI.
  std::filesystem::path absolute = std::filesystem::absolute(file);
  auto writer = OpenCatalogFile(absolute);
  if (!writer) {
    return Fail(writer.error().kind, "Cannot open the catalog {}: {}", file.native(),
                writer.error().message);
  }
  return std::make_unique<SqliteDatabase>(std::move(absolute), *std::move(writer));
}

}  // namespace lifeboat::store
