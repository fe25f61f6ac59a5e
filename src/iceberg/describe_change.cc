#include <map>
#include <ranges>

#include "iceberg/history.h"
#include "iceberg/table_metadata.h"
#include "iceberg/view_metadata.h"

namespace lifeboat::iceberg {
namespace {

using ChangeLines = std::vector<std::string>;

/// More lines about one subject would hide the other subjects.
constexpr std::size_t kLinesPerSubjectMax = 10;

void AddSubject(ChangeLines& all, ChangeLines lines, std::string_view subject) {
  if (lines.size() > kLinesPerSubjectMax) {
    const std::size_t hidden = lines.size() - (kLinesPerSubjectMax - 1);
    lines.resize(kLinesPerSubjectMax);
    lines.back() = fmt::format("{} more {} changes", hidden, subject);
  }
  all.append_range(lines | std::views::as_rvalue);
}

/// A spatial type's parameters are the only free text in a type.
std::string TypeForPeople(const Column& column) {
  return column.type.starts_with("geo") ? Quoted(column.type) : column.type;
}

ChangeLines ColumnChanges(const Schema& before, const Schema& after) {
  ChangeLines lines;
  if (before.meaning() == after.meaning()) return lines;
  for (const Column& old : before.columns) {
    const Column* column = after.FindColumn(old.id);
    if (column == nullptr) {
      lines.push_back(fmt::format("Dropped column {}", Quoted(old.name)));
      continue;
    }
    if (column->name != old.name) {
      lines.push_back(
          fmt::format("Renamed column {} to {}", Quoted(old.name), Quoted(column->name)));
    }
    if (column->type != old.type) {
      lines.push_back(fmt::format("Changed column {} from {} to {}", Quoted(column->name),
                                  TypeForPeople(old), TypeForPeople(*column)));
    }
    if (column->required != old.required) {
      lines.push_back(fmt::format("Made column {} {}", Quoted(column->name),
                                  column->required ? "required" : "optional"));
    }
  }
  for (const Column& column : after.columns) {
    if (before.FindColumn(column.id) == nullptr) {
      lines.push_back(
          fmt::format("Added column {} ({})", Quoted(column.name), TypeForPeople(column)));
    }
  }
  if (lines.empty()) lines.emplace_back("Changed column order, comments, defaults or identifiers");
  return lines;
}

/// "day(ts), region", quoted.
template <class Layout>
std::string LayoutForPeople(const Layout& layout, const Schema& schema) {
  std::string text;
  for (const auto& field : layout.fields) {
    const Column* column = schema.FindColumn(field.source_id);
    if (field.transform == "void" || column == nullptr) continue;
    if (!text.empty()) text += ", ";
    text += field.transform == "identity" ? column->name
                                          : fmt::format("{}({})", field.transform, column->name);
    if constexpr (std::is_same_v<Layout, SortOrder>) {
      text += fmt::format(" {} {}", field.direction, field.null_order);
    }
  }
  return text.empty() ? "none" : Quoted(text);
}

ChangeLines PropertyChanges(const PropertySet& before, const PropertySet& after) {
  ChangeLines lines;
  for (const auto& [key, value] : after.values()) {
    if (before.Find(key) != value) {
      lines.push_back(fmt::format("Set property {} to {}", Quoted(key), Quoted(value)));
    }
  }
  for (const auto& [key, value] : before.values()) {
    if (!after.Find(key)) lines.push_back(fmt::format("Removed property {}", Quoted(key)));
  }
  return lines;
}

/// "7 (overwrite, 10 records added, 25 deleted, 10 in total)"
std::string SnapshotForPeople(const Snapshot& snapshot) {
  const json::object object = ParseJsonObject(snapshot.text).value_or(json::object());
  const auto summary = FieldOr<Properties>(object, "summary").value_or(Properties());
  std::string details;
  const auto add = [&](std::string_view detail) {
    (details += details.empty() ? "" : ", ") += detail;
  };
  if (const auto found = summary.find("operation"); found != summary.end()) {
    const bool plain = IsOneOf(found->second, {"append", "replace", "overwrite", "delete"});
    add(plain ? found->second : Quoted(found->second));
  }
  std::string_view unit = " records";
  for (const auto& [key, label] : {std::pair{"added-records", "added"},
                                   {"deleted-records", "deleted"},
                                   {"total-records", "in total"}}) {
    const auto found = summary.find(key);
    if (const auto count = ParseInteger(found == summary.end() ? "" : found->second)) {
      const std::string_view word = std::exchange(unit, "");
      add(fmt::format("{}{} {}", *count, *count == 1 ? word.substr(0, word.size() - 1) : word,
                      label));
    }
  }
  return details.empty() ? std::to_string(snapshot.id)
                         : fmt::format("{} ({})", snapshot.id, details);
}

using SnapshotsById = std::map<std::int64_t, const Snapshot*>;

ChangeLines RefChanges(const TableMetadata& before, const TableMetadata& after,
                       const SnapshotsById& snapshots) {
  std::map<std::string_view, const Ref*> old_refs;
  for (const auto& ref : before.refs) old_refs.emplace(ref->name, ref.get());
  ChangeLines lines;
  for (const auto& ref : after.refs) {
    const auto old = old_refs.extract(ref->name);
    if (!old || old.mapped()->snapshot_id != ref->snapshot_id) {
      // Lines past the limit are only counted.
      lines.push_back(lines.size() >= kLinesPerSubjectMax
                          ? ""
                          : fmt::format("{} {} {} {} snapshot {}", old ? "Moved" : "Created",
                                        ref->type(), Quoted(ref->name), old ? "to" : "at",
                                        SnapshotForPeople(*snapshots.at(ref->snapshot_id))));
    } else if (old.mapped()->text != ref->text) {
      lines.push_back(
          fmt::format("Changed the retention of {} {}", ref->type(), Quoted(ref->name)));
    }
  }
  for (const auto& [name, ref] : old_refs) {
    lines.push_back(fmt::format("Removed {} {}", ref->type(), Quoted(name)));
  }
  return lines;
}

void DescribeTableChange(const TableMetadata& before, const TableMetadata& after,
                         ChangeLines& lines) {
  if (before.head.format_version != after.head.format_version) {
    lines.push_back(fmt::format("Changed format version from {} to {}", before.head.format_version,
                                after.head.format_version));
  }
  AddSubject(lines, ColumnChanges(before.schema(), after.schema()), "column");
  if (before.spec().meaning() != after.spec().meaning()) {
    lines.push_back(fmt::format("Changed partitioning from {} to {}",
                                LayoutForPeople(before.spec(), before.schema()),
                                LayoutForPeople(after.spec(), after.schema())));
  }
  if (before.sort_order().meaning() != after.sort_order().meaning()) {
    lines.push_back(fmt::format("Changed sort order from {} to {}",
                                LayoutForPeople(before.sort_order(), before.schema()),
                                LayoutForPeople(after.sort_order(), after.schema())));
  }
  SnapshotsById snapshots;
  for (const auto& snapshot : after.snapshots) snapshots.emplace(snapshot->id, snapshot.get());
  AddSubject(lines, RefChanges(before, after, snapshots), "branch or tag");
  const auto expired = std::ranges::count_if(
      before.snapshots, [&](const auto& snapshot) { return !snapshots.contains(snapshot->id); });
  if (expired > 0) {
    lines.push_back(fmt::format("Expired {} snapshot{}", expired, expired == 1 ? "" : "s"));
  }
  AddSubject(lines, PropertyChanges(*before.properties, *after.properties), "property");
}

void DescribeViewChange(const ViewMetadata& before, const ViewMetadata& after, ChangeLines& lines) {
  if (before.version().id != after.version().id) {
    lines.push_back(fmt::format("Changed the query from version {} to {}", before.version().id,
                                after.version().id));
  }
  AddSubject(lines, ColumnChanges(before.schema(), after.schema()), "column");
  AddSubject(lines, PropertyChanges(*before.properties, *after.properties), "property");
}

}  // namespace

std::vector<std::string> DescribeChange(const Metadata& before, const Metadata& after) {
  ChangeLines lines;
  if (AsTable(before) && AsTable(after)) {
    DescribeTableChange(*AsTable(before), *AsTable(after), lines);
  }
  if (AsView(before) && AsView(after)) DescribeViewChange(*AsView(before), *AsView(after), lines);
  if (before.location() != after.location()) {
    lines.push_back(fmt::format("Changed location to {}", Quoted(after.location())));
  }
  return lines;
}

}  // namespace lifeboat::iceberg
