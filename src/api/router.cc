#include "api/router.h"

#include <algorithm>
#include <ranges>

namespace lifeboat::api {
namespace {

bool IsPlaceholder(std::string_view segment) { return segment.starts_with('{'); }

std::vector<std::string_view> SegmentsOf(std::string_view target) {
  return Split(target.substr(0, target.find('?')), '/');
}

}  // namespace

std::string_view Match::Parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, [](const auto& p) { return p.first; });
  return found == parameters.end() ? std::string_view() : found->second;
}

Router::Router(const Routes& routes) {
  for (const Route& route : routes) entries_.push_back({&route, SegmentsOf(route.pattern)});
  // Loads first: they are most of the traffic, and no other pattern fits their paths.
  std::ranges::stable_sort(entries_, std::greater(), [](const Entry& entry) {
    const auto first = std::ranges::find_if(entry.segments, IsPlaceholder);
    return std::pair(entry.route->is_load, first - entry.segments.begin());
  });
}

bool Router::Entry::Fits(const std::vector<std::string_view>& path) const {
  return std::ranges::equal(segments, path, [](std::string_view pattern, std::string_view given) {
    return IsPlaceholder(pattern) ? !given.empty() : pattern == given;
  });
}

Match Router::Find(std::string_view method, std::string_view target) const {
  const std::vector<std::string_view> path = SegmentsOf(target);
  const auto entry = std::ranges::find_if(
      entries_, [&](const Entry& each) { return each.route->method == method && each.Fits(path); });
  if (entry == entries_.end()) return method == "HEAD" ? Find("GET", target) : Match();

  Match match{.route = entry->route};
  match.parameters.reserve(path.size());
  for (const auto& [pattern, segment] : std::views::zip(entry->segments, path)) {
    if (IsPlaceholder(pattern)) {
      match.parameters.emplace_back(pattern.substr(1, pattern.size() - 2), segment);
    }
  }
  if (const std::size_t mark = target.find('?'); mark != std::string_view::npos) {
    match.query = target.substr(mark + 1);
  }
  return match;
}

std::set<std::string_view> Router::MethodsFor(std::string_view target) const {
  const std::vector<std::string_view> path = SegmentsOf(target);
  std::set<std::string_view> methods;
  for (const Entry& entry : entries_) {
    if (entry.Fits(path)) methods.insert(entry.route->method);
  }
  if (methods.contains("GET")) methods.insert("HEAD");
  return methods;
}

}  // namespace lifeboat::api
