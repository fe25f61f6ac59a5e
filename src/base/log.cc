#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>

#include "base/json.h"

namespace lifeboat {
namespace {

constexpr std::array kSpdlogLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err};

struct Logger {
  Logger() { Configure(LogLevel::kInfo, LogFormat::kText); }

  void Configure(LogLevel level, LogFormat format) {
    as_json = format == LogFormat::kJson;
    out.set_level(kSpdlogLevels.at(std::to_underlying(level)));
    out.set_pattern(
        as_json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %-7l %v",
        spdlog::pattern_time_type::utc);
  }

  spdlog::logger out{"lifeboat", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  bool as_json = false;
};

Logger& TheLogger() {
  static Logger logger;
  return logger;
}

}  // namespace

void ConfigureLog(LogLevel level, LogFormat format) { TheLogger().Configure(level, format); }

bool LogEnabled(LogLevel level) {
  return TheLogger().out.should_log(kSpdlogLevels.at(std::to_underlying(level)));
}

void Log(LogLevel level, std::string_view message, std::initializer_list<LogField> fields) {
  if (!LogEnabled(level)) return;
  Logger& logger = TheLogger();
  std::string line = logger.as_json ? "\"message\":" + JsonString(message) : std::string(message);
  for (const auto& [key, value] : fields) {
    if (logger.as_json) {
      AppendJsonString(line += ',', key);
    } else {
      (line += ' ') += key;
    }
    line += logger.as_json ? ':' : '=';
    IsUtf8(value) ? AppendJsonString(line, value) : AppendJsonString(line, Quoted(value));
  }
  logger.out.log(kSpdlogLevels.at(std::to_underlying(level)), line);
}

}  // namespace lifeboat
