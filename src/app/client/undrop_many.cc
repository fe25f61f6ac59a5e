#include <algorithm>
#include <atomic>
#include <ranges>

#include "app/client/times.h"
#include "app/client/undrop.h"
#include "app/client/undrop_plan.h"

namespace lifeboat::app::client {
namespace {

using Verdict = UndropStep::Verdict;

/// A longer plan would scroll the outcome off the screen. --dry-run shows all of it.
constexpr std::size_t kPlanRowsShown = 20;

Result<std::set<Name>> LiveNamesBeside(const Invocation& run, const std::vector<Deletion>& all) {
  std::set<Name> namespaces;
  for (const Deletion& deletion : all) namespaces.insert(ParentOf(deletion.name));
  std::set<Name> live;
  for (const Name& ns : namespaces) {
    for (const std::string_view kind : kKinds) {
      auto names = ListNames(run.api, run.catalog, kind, ns);
      if (FailedWith(names, kNotFound)) break;  // The namespace was dropped too.
      for (const std::string& name : TRY(std::move(names))) live.insert(ChildOf(ns, name));
    }
  }
  return live;
}

std::string ActionOf(const UndropStep& step) {
  if (step.verdict != Verdict::kRestore) return "skip: " + step.reason;
  return step.destination == step.deletion.name ? "restore"
                                                : "restore as " + ShowName(step.destination);
}

void SayPlan(const Invocation& run, std::span<const UndropStep> steps, std::size_t rows_max) {
  std::vector<Row> rows{{"NAME", "KIND", "DROPPED", "BY", "PLAN"}};
  const Timestamp now = SystemNow();
  for (const UndropStep& step : steps.first(std::min(steps.size(), rows_max))) {
    const Deletion& deletion = step.deletion;
    rows.push_back({ShowName(deletion.name), deletion.kind, ShowAge(deletion.deleted_at, now),
                    deletion.deleted_by, ActionOf(step)});
  }
  run.SayRows(std::move(rows));
  if (steps.size() > rows_max) run.Say("... and {} more", steps.size() - rows_max);
  run.Say("");
}

struct UndropOutcome {
  std::string_view result;  ///< As --json has it.
  std::string detail;
};

UndropOutcome CarryOut(const Invocation& run, const UndropStep& step, std::atomic<bool>& cut_off) {
  if (step.verdict != Verdict::kRestore) return {"skipped", step.reason};
  if (cut_off) return {"failed", "Not tried: the server was lost"};
  const bool dry_run = run.arguments.IsOn("--dry-run");
  const Status status = dry_run ? Status() : Restore(run, step.deletion, step.destination);
  if (FailedWith(status, kUnavailable)) cut_off = true;
  if (!status) return {"failed", status.error().message};
  UndropOutcome outcome{dry_run ? "planned" : "restored"};
  if (run.arguments.IsOn("--verify") && step.deletion.kind == "table") {
    const auto files = VerifyRestored(run, step.deletion, step.destination);
    if (!files) outcome.detail = "Its files could not be checked: " + files.error().message;
    if (files && files->damaged) outcome.detail = files->summary;
  }
  return outcome;
}

Status Report(const Invocation& run, const std::vector<UndropStep>& steps,
              const std::vector<UndropOutcome>& outcomes) {
  json::array results;
  std::vector<Row> troubles;
  for (const auto& [step, outcome] : std::views::zip(steps, outcomes)) {
    const auto& [result, detail] = outcome;
    json::object item{{"deletion", step.deletion.item}, {"result", result}};
    if (!step.destination.empty()) item["destination"] = IdentifierOf(step.destination);
    if (!detail.empty()) item["detail"] = detail;
    results.push_back(std::move(item));
    if (!detail.empty() && result != "skipped") {
      troubles.push_back({ShowName(step.deletion.name), std::string(result), detail});
    }
  }
  run.Emit({{"results", std::move(results)}});
  run.SayRows(troubles);

  const auto count = [&](std::string_view result) {
    return std::ranges::count(outcomes, result, &UndropOutcome::result);
  };
  const bool dry_run = run.arguments.IsOn("--dry-run");
  run.Say("{} {} of {}.{}", dry_run ? "Would restore" : "Restored",
          count("planned") + count("restored"), steps.size(),
          dry_run ? " Nothing was changed: run it again without --dry-run." : "");
  if (count("failed") > 0) {
    return Fail(kInternal, "{} could not be restored. It is safe to run the command again",
                count("failed"));
  }
  if (!troubles.empty()) return Fail(kUnprocessable, "{} may be damaged", troubles.size());
  return {};
}

/// Nobody should take a partial recovery for a whole one, unless they asked for it.
Status RequireNothingLeft(const Invocation& run, const std::vector<UndropStep>& steps) {
  const auto taken = std::ranges::count(steps, Verdict::kTaken, &UndropStep::verdict);
  if (taken > 0 && !run.arguments.Get("--on-conflict")) {
    return Fail(kConflict, "{} taken. Add --on-conflict rename to restore beside the live ones",
                Count(taken, "name") + (taken == 1 ? " is" : " are"));
  }
  const auto lost = std::ranges::count(steps, Verdict::kUnrecoverable, &UndropStep::verdict);
  if (lost == 0) return {};
  return Fail(kGone, "{} cannot be restored: the retention has ended or the purge has begun", lost);
}

}  // namespace

Status UndropMany(const Invocation& run) {
  const std::string on_conflict = ToLower(run.arguments.Get("--on-conflict").value_or("skip"));
  if (on_conflict != "skip" && on_conflict != "rename") {
    return Fail(kInvalid, "--on-conflict takes skip or rename");
  }
  auto deletions = TRY(FindDeletions(run, TRY(run.Filter("deletedBy"))));
  if (deletions.empty()) {
    return Fail(kNotFound, "No deleted table or view matches. See: {}", run.CommandFor("deleted"));
  }
  const std::set<Name> live = TRY(LiveNamesBeside(run, deletions));
  auto steps = PlanUndrops(std::move(deletions), live, on_conflict == "rename");
  // What will not simply come back goes first, where a shortened plan still shows it.
  std::ranges::stable_sort(steps, {}, [](const UndropStep& step) {
    return step.verdict == Verdict::kNotWanted ? 2 : int{step.destination == step.deletion.name};
  });
  const bool dry_run = run.arguments.IsOn("--dry-run");
  SayPlan(run, steps, dry_run ? steps.size() : kPlanRowsShown);

  std::vector<UndropOutcome> outcomes(steps.size());
  std::atomic<bool> cut_off = false;
  ForEachWithProgress(dry_run ? "Checking" : "Restoring", steps.size(),
                      [&](std::size_t i) { outcomes[i] = CarryOut(run, steps[i], cut_off); });
  TRY(Report(run, steps, outcomes));
  return RequireNothingLeft(run, steps);
}

}  // namespace lifeboat::app::client
