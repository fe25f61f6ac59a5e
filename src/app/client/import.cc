#include <algorithm>
#include <map>
#include <ranges>

#include "app/client/commands.h"
#include "app/client/invocation.h"
#include "app/client/source_catalog.h"

// An import keeps no state of its own. Each run compares the two catalogs and adds what is missing,
// so running it again resumes it.

namespace lifeboat::app::client {
namespace {

const std::string kSourceTokenVariable = "SOURCE_CATALOG_TOKEN";
constexpr std::string_view kHoldReason = "Imported from ";
/// As deep as the server allows, which also ends the walk of a source that never stops nesting.
constexpr std::size_t kImportLevelsMax = 64;

struct ImportItem {
  std::string_view kind;  ///< "namespace", "table" or "view"
  Name name;
  /// "imported", "planned", "present", "conflict" or "failed". Empty until it is known.
  std::string_view result;
  std::string detail;
};

bool HasHadFile(const json::value& loaded, const std::string& file) {
  if (TextOf(loaded, "metadata-location") == file) return true;
  const json::array* log = MemberOf(MemberOf(loaded, "metadata"), "metadata-log").if_array();
  return log != nullptr && std::ranges::any_of(*log, [&](const json::value& entry) {
           return TextOf(entry, "metadata-file") == file;
         });
}

class Importer {
 public:
  Importer(const Invocation& run, SourceCatalog source) : run_(run), source_(std::move(source)) {}

  Result<std::vector<ImportItem>> Run() && {
    for (const Name& ns : TRY(source_.Children({}))) TRY(Walk(ns));
    ForEachWithProgress(dry_run_ ? "Checking" : "Importing", items_.size(), [&](std::size_t i) {
      ImportItem& item = items_[i];
      if (!item.result.empty()) return;
      if (const Status status = ImportTable(item); !status) {
        item.result = FailedWith(status, kConflict) ? "conflict" : "failed";
        item.detail = status.error().message;
      }
    });
    return std::move(items_);
  }

 private:
  /// Creates `ns` and those beneath it, and lists what is to be registered there. A namespace that
  /// fails is reported and left, with all that is in it.
  Status Walk(const Name& ns) {
    ShowStatus(fmt::format("Reading the source: {} found", items_.size()));
    const auto children = [&]() -> Result<std::set<Name>> {
      if (ns.size() > kImportLevelsMax) return Fail(kInvalid, "It is nested too deeply");
      TRY(ImportNamespace(ns));
      return source_.Children(ns);
    }();
    if (FailedWith(children, kUnavailable) || FailedWith(children, kUnauthenticated)) TRY(children);
    if (!children) {
      items_.push_back({"namespace", ns, "failed", children.error().message});
      return {};
    }
    for (const Name& child : *children) TRY(Walk(child));
    return {};
  }

  Status ImportNamespace(const Name& ns) {
    const auto existing = run_.api.Get(run_.catalog.OfNamespace(ns));
    if (!FailedWith(existing, kNotFound)) TRY(existing);
    std::vector<ImportItem> found;
    for (const std::string_view kind : kKinds) {
      for (const std::string& name : TRY(source_.Names(kind, ns))) {
        found.push_back({kind, ChildOf(ns, name)});
      }
      if (existing) TRY(NoteNamesHere(kind, ns));
    }
    if (!existing) {
      const Properties properties = TRY(source_.PropertiesOf(ns));
      if (!dry_run_) {
        TRY(run_.api.Send("POST", run_.catalog.root + "/namespaces",
                          {{"namespace", ToJson(ns)}, {"properties", ToJson(properties)}}));
      }
    }
    const auto is_new = [&](const ImportItem& item) { return !here_.contains(item.name); };
    if (!existing || std::ranges::any_of(found, is_new)) TRY(Hold(ns.front()));
    items_.push_back({"namespace", ns, existing ? "present" : done_});
    items_.append_range(found | std::views::as_rvalue);
    return {};
  }

  Status NoteNamesHere(std::string_view kind, const Name& ns) {
    for (const auto& name : TRY(ListNames(run_.api, run_.catalog, kind, ns))) {
      here_[ChildOf(ns, name)] = kind;
    }
    for (const auto& name :
         TRY(ListNames(run_.api, run_.catalog, kind, ns, {{"deleted", "true"}}))) {
      here_.emplace(ChildOf(ns, name), "deleted");
    }
    return {};
  }

  /// The source still points at the files, so nothing beneath `top` may be purged.
  Status Hold(const std::string& top) {
    if (dry_run_ || held_.contains(top)) return {};
    const json::array holds =
        TRY(run_.api.List({run_.management.root + "/holds", "holds", {{"namespace", top}}}));
    if (std::ranges::none_of(holds, [&](const json::value& hold) {
          return NameOf(hold) == Name{top} && !FlagOf(hold, "deleted") &&
                 TextOf(hold, "reason").starts_with(kHoldReason);
        })) {
      const std::string reason =
          fmt::format("{}{}, which still points at these files", kHoldReason, source_.url());
      TRY(run_.api.Send("POST", run_.management.OfNamespace({top}) + "/holds",
                        json::object{{"reason", reason}}));
    }
    held_.insert(top);
    return {};
  }

  Status ImportTable(ImportItem& item) const {
    const json::value theirs = TRY(source_.Load(item.kind, item.name));
    const std::string file = TextOf(theirs, "metadata-location");
    if (file.empty()) return Fail(kUnsupported, "The source names no metadata file for it");
    if (const auto found = here_.find(item.name); found != here_.end()) {
      TRY(RequireSame(item, found->second, theirs));
      item.result = "present";
      return {};
    }
    if (!dry_run_) {
      const std::string route = item.kind == "table" ? "/register" : "/register-view";
      TRY(run_.api.Send("POST", run_.catalog.OfNamespace(ParentOf(item.name)) + route,
                        {{"name", item.name.back()}, {"metadata-location", file}}));
    }
    item.result = done_;
    return {};
  }

  Status RequireSame(const ImportItem& item, std::string_view holder,
                     const json::value& theirs) const {
    if (holder == "deleted") return Fail(kConflict, "It was dropped here, and is still retained");
    const json::value ours =
        TRY(run_.api.Get(run_.catalog.Of(holder, item.name), {{"snapshots", "refs"}}));
    if (HasHadFile(ours, TextOf(theirs, "metadata-location"))) return {};
    const auto uuid = [&](const json::value& loaded) {
      return TextOf(MemberOf(loaded, "metadata"), fmt::format("{}-uuid", item.kind));
    };
    if (uuid(ours) != uuid(theirs)) return Fail(kConflict, "Another {} has that name here", holder);
    return Fail(kConflict,
                "It was imported, but the two differ now. Is the source still written to?");
  }

  const Invocation& run_;
  const SourceCatalog source_;
  const bool dry_run_ = run_.arguments.IsOn("--dry-run");
  const std::string_view done_ = dry_run_ ? "planned" : "imported";
  std::vector<ImportItem> items_;
  std::map<Name, std::string_view> here_;  ///< What has each name: "table", "view" or "deleted".
  std::set<std::string> held_;
};

Status ReportImport(const Invocation& run, const std::vector<ImportItem>& items) {
  json::array results;
  std::vector<Row> rows{{"NAME", "KIND", "RESULT", "DETAIL"}};
  std::map<std::string_view, std::int64_t> added;
  std::map<std::string_view, std::int64_t> totals;
  for (const auto& [kind, name, result, detail] : items) {
    json::object item =
        kind == "namespace" ? json::object{{"namespace", ToJson(name)}} : IdentifierOf(name);
    item["kind"] = kind;
    item["result"] = result;
    if (!detail.empty()) item["detail"] = detail;
    results.push_back(std::move(item));
    ++totals[result];
    if (result == "imported" || result == "planned") ++added[kind];
    if (result != "imported" && result != "present") {
      rows.push_back({ShowName(name), std::string(kind), std::string(result), detail});
    }
  }
  run.Emit({{"results", std::move(results)}});
  if (rows.size() > 1) run.SayRows(std::move(rows));
  run.Say("{} {}, {} and {}. Already here: {}.",
          run.arguments.IsOn("--dry-run") ? "Would import" : "Imported",
          Count(added["namespace"], "namespace"), Count(added["table"], "table"),
          Count(added["view"], "view"), totals["present"]);
  if (totals["imported"] > 0) {
    run.Say("They are under holds, to be removed once the source is retired: {}",
            run.CommandFor("hold"));
  }
  if (totals["conflict"] + totals["failed"] == 0) return {};
  return Fail(kConflict, "{} and {}. Mend them, and run the command again: it resumes",
              Count(totals["conflict"], "conflict"), Count(totals["failed"], "failure"));
}

Status Import(const Invocation& run) {
  TRY(run.api.Get(run.catalog.root + "/namespaces", {{"pageToken", ""}, {"pageSize", "1"}}));
  ApiClient api = TRY(ApiClient::Open(run.Required("--from"), kSourceTokenVariable));
  SourceCatalog source =
      TRY(SourceCatalog::Open(std::move(api), run.arguments.Get("--from-warehouse")));
  const auto items = Importer(run, std::move(source)).Run();
  ShowStatus("");
  return ReportImport(run, TRY(items));
}

}  // namespace

Command ImportCommand() {
  return ToCommand({
      "import",
      "Register every table and view of another REST catalog, without copying data",
      {{"--from", "URL", "The catalog, as engines know it. Token: " + kSourceTokenVariable, true},
       {"--from-warehouse", "NAME", "Its warehouse, if it needs one."},
       {"--dry-run", "", "Show what would be imported, and what conflicts."}},
      {"import --from https://old.example.com/catalog --from-warehouse prod --dry-run"},
      Import,
  });
}

}  // namespace lifeboat::app::client
