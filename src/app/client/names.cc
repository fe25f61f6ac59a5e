#include "app/client/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "app/client/characters.h"
#include "base/text.h"

namespace lifeboat::app::client {
namespace {

constexpr std::string_view kEscapedStart = "U&\"";

/// Removes a quoted part from the front of `rest`. Nothing if its quote is never closed.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  const char quote = rest.front();
  std::string part;
  for (;;) {
    const std::size_t end = rest.find(quote, 1);
    if (end == std::string_view::npos) return std::nullopt;
    part += rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (!rest.starts_with(quote)) return part;
    part += quote;
  }
}

std::optional<std::string> Unescape(std::string_view text) {
  constexpr std::size_t kDigits = 4;
  std::string plain;
  for (std::size_t at = 0; (at = text.find('\\')) != std::string_view::npos;) {
    const std::string_view digits = text.substr(at + 1, kDigits);
    std::uint16_t character = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), character, 16).ptr;
    if (std::cmp_not_equal(end - digits.begin(), kDigits)) return std::nullopt;
    plain += text.substr(0, at);
    AppendUtf8(plain, character);
    text.remove_prefix(at + 1 + kDigits);
  }
  return plain.append(text);
}

std::optional<std::string> TakePart(std::string_view& rest) {
  if (rest.starts_with(kEscapedStart)) {
    rest.remove_prefix(kEscapedStart.size() - 1);
    return TakeQuoted(rest).and_then(Unescape);
  }
  if (rest.starts_with('"') || rest.starts_with('`')) return TakeQuoted(rest);
  const std::string_view bare = rest.substr(0, rest.find_first_of(".\"`"));
  rest.remove_prefix(bare.size());
  return std::string(Trim(bare));
}

/// Letters of any script, digits and `punctuation`.
bool IsWord(std::string_view text, std::string_view punctuation) {
  const auto is_plain = [&](char32_t c) {
    const bool is_space = c == 0xA0 || (c >= 0x2000 && c <= 0x205F) || c == 0x3000;
    if (c > 0x7F) return !is_space && !IsUnprintable(c);
    return std::isalnum(static_cast<int>(c)) != 0 || punctuation.contains(static_cast<char>(c));
  };
  return !text.empty() && std::ranges::all_of(DecodeUtf8(text), is_plain);
}

std::string SqlPart(const std::string& part) {
  if (IsWord(part, "_-") && !part.starts_with('-')) return part;
  const std::u32string characters = DecodeUtf8(part);
  const bool escaped = std::ranges::any_of(characters, IsUnprintable);
  std::string text(escaped ? kEscapedStart : "\"");
  for (const char32_t character : characters) {
    if (escaped && (IsUnprintable(character) || character == '\\')) {
      text += fmt::format("\\{:04X}", std::uint32_t{character});
      continue;
    }
    if (character == '"') text += '"';
    AppendUtf8(text, character);
  }
  return text + '"';
}

}  // namespace

Result<Name> ParseName(std::string_view text) {
  Name name;
  for (std::string_view rest = Trim(text);; rest.remove_prefix(1)) {
    auto part = TakePart(rest);
    if (!part || part->empty() || !IsUtf8(*part) || HasControlCharacter(*part) ||
        !(rest.empty() || rest.starts_with('.'))) {
      return Fail(kInvalid,
                  R"({} is not a name. Write sales.orders, or 'sales."v1.2 orders"' where a part )"
                  "holds a dot or a quote",
                  Quoted(text));
    }
    name.push_back(*std::move(part));
    if (rest.empty()) return name;
  }
}

Result<Name> ParseTableName(std::string_view text) {
  Name name = TRY(ParseName(text));
  if (name.size() > 1) return name;
  return Fail(kInvalid, "{} lacks its namespace. Write it as in sales.orders", ShowName(name));
}

std::string SqlName(std::span<const std::string> name) {
  std::string text;
  for (const std::string& part : name) text += (text.empty() ? "" : ".") + SqlPart(part);
  return text;
}

std::string ShellWord(std::string_view text) {
  if (IsWord(text, "_-.:/@+")) return std::string(text);
  return fmt::format("'{}'", fmt::join(Split(text, '\''), R"('\'')"));
}

std::string ShowName(std::span<const std::string> name) { return ShellWord(SqlName(name)); }

Name ParentOf(const Name& name) { return {name.begin(), name.end() - (name.empty() ? 0 : 1)}; }

Name ChildOf(Name parent, std::string last) {
  parent.push_back(std::move(last));
  return parent;
}

bool IsWithin(const Name& name, const Name& ancestor) {
  return std::ranges::mismatch(ancestor, name).in1 == ancestor.end();
}

}  // namespace lifeboat::app::client
