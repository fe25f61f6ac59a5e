#include "app/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.h"

namespace lifeboat::app {
namespace {

/// Beyond this many slips, a suggestion is a guess.
constexpr std::size_t kSlipsMax = 2;
/// A shorter word is part of too many names to point at one.
constexpr std::size_t kFragmentMin = 4;

/// Without what people vary freely: letter case and separators.
std::string Letters(std::string_view name) {
  std::string letters = ToLower(name);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == '.'; });
  return letters;
}

std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<bool> ParseSwitch(std::string_view text) {
  const std::string word = ToLower(text);
  if (word == "on" || word == "yes" || word == "1") return true;
  if (word == "off" || word == "no" || word == "0") return false;
  return ParseBoolean(word);
}

std::string Suggest(std::string_view typed, std::span<const std::string> known,
                    std::string_view command,
                    const std::function<std::string(std::string)>& spell) {
  const std::string letters = Letters(typed);
  std::optional<std::pair<std::size_t, std::string_view>> best;
  for (const std::string& name : known) {
    const std::string other = Letters(name);
    const std::size_t distance = EditDistance(letters, other);
    const bool is_slip = distance <= kSlipsMax && distance < letters.size();
    const bool is_fragment = std::min(letters.size(), other.size()) >= kFragmentMin &&
                             (other.contains(letters) || letters.contains(other));
    if ((is_slip || is_fragment) && (!best || distance < best->first)) best.emplace(distance, name);
  }
  if (best) return fmt::format("Did you mean {}?", spell(std::string(best->second)));
  return fmt::format("See `{} --help`", command);
}

}  // namespace lifeboat::app
