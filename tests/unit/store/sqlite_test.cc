#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "store/scratch_database.h"

namespace lifeboat::store {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// SQLite answers lookups inline, so it never calls these.
class UnusedLoop final : public EventLoop {
  void Post(Task) override { FAIL(); }
  void After(Duration, Task) override { FAIL(); }
  void WhenReadable(int, Task) override { FAIL(); }
  void WhenWritable(int, Task) override { FAIL(); }
  void Forget(int) override { FAIL(); }
};

class SqliteTest : public ScratchDatabaseTest {
 protected:
  SqliteTest() { Must(Execute("CREATE TABLE t (name TEXT PRIMARY KEY)")); }

  static Database::Body Inserting(const std::string& name) {
    return [name](Session& session) -> Status {
      TRY(session.Execute("INSERT INTO t VALUES ($1)", name));
      return {};
    };
  }

  /// Runs `bodies` as one group, in order, each for a caller of its own.
  std::vector<Status> WriteTogether(const std::vector<Database::Body>& bodies) {
    std::vector<Status> outcomes(bodies.size());
    std::vector<std::jthread> callers;
    outcomes[0] = database_->Write([&](Session& session) {
      for (std::size_t i = 1; i < bodies.size(); ++i) {
        callers.emplace_back([&, i] { outcomes[i] = database_->Write(bodies[i]); });
        while (database_->Usage().waiting < i) std::this_thread::yield();
      }
      return bodies[0](session);
    });
    callers.clear();
    return outcomes;
  }

  std::vector<std::string> Names() { return Select<std::string>("SELECT name FROM t ORDER BY 1"); }
};

TEST_F(SqliteTest, SyncsEveryCommitToItsLog) {
  Must(database_->Write([](Session& session) {
    EXPECT_EQ(session.Get<int>("PRAGMA synchronous").value(), 2);
    EXPECT_EQ(session.Get<std::string>("PRAGMA journal_mode").value(), "wal");
    return Status();
  }));
}

TEST_F(SqliteTest, ALoneWriterStaysOnItsThread) {
  const auto thread = database_->Write(
      [](Session&) -> Result<std::thread::id> { return std::this_thread::get_id(); });
  EXPECT_EQ(Must(thread), std::this_thread::get_id());
}

TEST_F(SqliteTest, OneBodysFailureLeavesTheRestOfItsGroupAlone) {
  const auto failing = [](Session& session) -> Status {
    TRY(Inserting("failed")(session));
    return Fail(kConflict, "no");
  };
  const auto throwing = [](Session& session) -> Status {
    TRY(Inserting("thrown")(session));
    throw std::runtime_error("surprise");
  };
  const auto peeking = [&](Session&) {
    EXPECT_THAT(Names(), ElementsAre()) << "The group has not been committed yet";
    return Status();
  };
  EXPECT_THAT(
      WriteTogether({Inserting("a"), failing, throwing, Inserting("a"), peeking, Inserting("b")}),
      ElementsAre(Succeeds(), FailsWith(kConflict, "no"), FailsWith(kInternal, "surprise"),
                  FailsWith(kAlreadyExists, ""), Succeeds(), Succeeds()));
  EXPECT_THAT(Names(), ElementsAre("a", "b"));
}

TEST_F(SqliteTest, AFullDiskFailsTheWholeGroupAndPasses) {
  Must(Execute("PRAGMA max_page_count = 10"));
  EXPECT_THAT(WriteTogether({Inserting("a"), Inserting("a"), Inserting(std::string(99'999, 'x'))}),
              testing::Each(FailsWith(kUnavailable, "No space left")));
  EXPECT_THAT(database_->Write(Inserting("b")), Succeeds());
  EXPECT_THAT(Names(), ElementsAre("b"));
}

TEST_F(SqliteTest, ACommitThatFailsOnDiskHasAnUnknownOutcome) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit no_growth = {fs::file_size(file_.string() + "-wal"), usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &no_growth);
  const std::vector<Status> outcomes = WriteTogether({Inserting("a"), Inserting("a")});
  setrlimit(RLIMIT_FSIZE, &usual);

  // The second is not told of a conflict with a row that may not exist.
  EXPECT_THAT(outcomes, ElementsAre(FailsWith(kOutcomeUnknown, ""), FailsWith(kUnavailable, "")));
  EXPECT_THAT(database_->Write(Inserting("a")), Succeeds());
}

TEST_F(SqliteTest, ABatchSeesItsOwnWritesAndOthersDoOnceItEnds) {
  std::vector<std::string> seen_when_durable;
  Must(database_->Batch([&] {
    EXPECT_THAT(database_->Write(Inserting("a")), Succeeds());
    EXPECT_THAT(database_->Write(Inserting("a")), FailsWith(kAlreadyExists, ""));
    EXPECT_THAT(database_->Write(Inserting("b")), Succeeds());
    database_->WhenDurable([&] { seen_when_durable = Names(); });
    EXPECT_THAT(Names(), ElementsAre("a", "b"));
    std::jthread([&] { EXPECT_THAT(Names(), ElementsAre()); }).join();
    EXPECT_THAT(seen_when_durable, ElementsAre());
  }));
  EXPECT_THAT(seen_when_durable, ElementsAre("a", "b"));
}

TEST_F(SqliteTest, ABatchThatLosesItsTransactionLeavesNothing) {
  Must(Execute("PRAGMA max_page_count = 10"));
  const Status durable = database_->Batch([&] {
    EXPECT_THAT(database_->Write(Inserting("a")), Succeeds());
    database_->WhenDurable([] { ADD_FAILURE() << "Nothing became durable"; });
    EXPECT_THAT(database_->Write(Inserting(std::string(99'999, 'x'))), FailsWith(kUnavailable, ""));
    EXPECT_THAT(database_->Write(Inserting("b")), FailsWith(kUnavailable, ""));
  });
  EXPECT_THAT(durable, FailsWith(kUnavailable, "No space left"));
  Must(database_->Batch([&] { EXPECT_THAT(database_->Write(Inserting("c")), Succeeds()); }));
  EXPECT_THAT(Names(), ElementsAre("c"));
}

TEST_F(SqliteTest, ManyWritersLoseNothing) {
  std::vector<std::jthread> writers;
  for (int writer = 0; writer < 8; ++writer) {
    writers.emplace_back([&, writer] {
      for (int i = 0; i < 25; ++i) {
        EXPECT_THAT(database_->Write(Inserting(fmt::format("{}-{}", writer, i))), Succeeds());
      }
    });
  }
  writers.clear();
  EXPECT_EQ(Names().size(), 200);
}

TEST_F(SqliteTest, ALookupInsideACallbackSeesNewCommits) {
  constexpr std::string_view kSql = "SELECT name FROM t ORDER BY name DESC";
  UnusedLoop loop;
  std::vector<std::string> seen;
  const auto see = [&](Result<Row> row) {
    seen.push_back(Must(row).empty() ? "none" : FromRow<std::string>(*row));
  };
  database_->Lookup(loop, kSql, {}, see);
  Must(database_->Write(Inserting("a")));
  database_->Lookup(loop, kSql, {}, [&](Result<Row> row) {
    Must(Execute("UPDATE t SET name = 'b'"));
    database_->Lookup(loop, kSql, {}, see);
    see(row);
  });
  EXPECT_THAT(seen, ElementsAre("none", "b", "a"));
}

TEST_F(SqliteTest, FilesAreForTheirOwnerAlone) {
  Must(BackupSqlite(file_, folder_ / "backup"));
  for (const char* name : {"catalog.db", "catalog.db-wal", "catalog.db-shm", "backup"}) {
    EXPECT_EQ(fs::status(folder_ / name).permissions(), fs::perms(0600)) << name;
  }
}

TEST_F(SqliteTest, RefusesFilesThatAreNotCatalogs) {
  std::ofstream(folder_ / "notes") << std::string(1000, 'x');
  EXPECT_THAT(OpenSqlite(folder_ / "notes"), FailsWith(kUnavailable, "not a database"));
  EXPECT_THAT(OpenSqlite(folder_ / "missing" / "db"), FailsWith(kUnavailable, "No such file"));
  Must(Execute("PRAGMA application_id = 0"));
  EXPECT_THAT(OpenSqlite(file_), FailsWith(kInvalid, "not a Lifeboat catalog"));
}

TEST_F(SqliteTest, ABackupHoldsWhatWasCommittedAndOverwritesNothing) {
  const fs::path backup = folder_ / "backup";
  Must(database_->Write(Inserting("committed")));
  Must(database_->Write([&](Session& session) -> Status {
    TRY(Inserting("pending")(session));
    return BackupSqlite(file_, backup);
  }));
  EXPECT_THAT(BackupSqlite(file_, backup), FailsWith(kAlreadyExists, "already exists"));
  database_ = Must(OpenSqlite(backup));
  EXPECT_THAT(Names(), ElementsAre("committed"));
}

}  // namespace
}  // namespace lifeboat::store
