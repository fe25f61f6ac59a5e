#include "app/client/output.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <future>
#include <ranges>

#include "app/client/characters.h"

namespace lifeboat::app::client {

void PrintLine(std::string_view line) {
  fmt::print("{}\n", Printable(line));
  std::fflush(stdout);  // Keeps its place among the lines of standard error.
}

void PrintRows(std::vector<Row> rows) {
  constexpr std::size_t kGap = 2;
  // One very long name pushes its own row aside, not all the others.
  constexpr std::size_t kAlignedWidthMax = 72;
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (auto [cell, widest] : std::views::zip(row, widths)) {
      cell = Printable(cell);
      const std::size_t width = DisplayWidth(cell);
      if (width <= kAlignedWidthMax) widest = std::max(widest, width);
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (const auto& [cell, width] : std::views::zip(row, widths)) {
      line += cell;
      line.append(width - std::min(width, DisplayWidth(cell)) + kGap, ' ');
    }
    PrintLine(line.erase(line.find_last_not_of(' ') + 1));
  }
}

std::string ShowBytes(std::int64_t bytes) {
  static constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  return fmt::format("{:.{}f} {}", size, unit == 0 ? 0 : 1, kUnits.at(unit));
}

std::string Count(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ProgressBar(std::int64_t done, std::int64_t total) {
  constexpr std::int64_t kWidth = 20;
  const std::int64_t filled = total > 0 ? std::clamp(done * kWidth / total, 0L, kWidth) : 0;
  return fmt::format("[{:-<{}}] {}/{}", std::string(filled, '#'), kWidth, done, total);
}

void ShowStatus(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r{}\x1b[K", Printable(text));
}

void ForEachWithProgress(std::string_view label, std::size_t count,
                         const std::function<void(std::size_t)>& work) {
  // Enough to hide the network and to share the server's syncs, too few to crowd out engines.
  constexpr std::size_t kParallelRequests = 8;
  constexpr std::chrono::milliseconds kRedrawEvery(100);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::int64_t> done = 0;
  std::vector<std::future<void>> threads(std::min(count, kParallelRequests));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t index = 0; (index = next++) < count; ++done) work(index);
    });
  }
  for (auto& thread : threads) {
    do {
      ShowStatus(fmt::format("{} {}", label, ProgressBar(done, static_cast<std::int64_t>(count))));
    } while (thread.wait_for(kRedrawEvery) != std::future_status::ready);
    thread.get();
  }
  ShowStatus("");
}

}  // namespace lifeboat::app::client
