// Audits interleaved connections, with one monitor each.
#include "session.h"

#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

class Session {
  public:
    Session() {
        session_init(&monitor);
    }

    void record(uint8_t call) {
        session_event event{};
        event.call = call;
        session_step(&monitor, event);
    }

    std::string summary() const {
        std::string text = session_verdict_name(session_current(&monitor));
        for (size_t rule = 0; rule < SESSION_RULE_COUNT; rule++)
            if (session_rule_verdict(&monitor, rule) >= SESSION_VIOLATED_SO_FAR)
                text += std::string(", fails ") + session_rule_name(rule);
        return text;
    }

  private:
    session_monitor monitor;
};

} // namespace

int main() {
    const std::vector<std::pair<std::string, uint8_t>> calls = {
        {"billing", SESSION_CALL_LOGIN},  {"import", SESSION_CALL_LOGIN},
        {"billing", SESSION_CALL_BEGIN},  {"import", SESSION_CALL_WRITE},
        {"billing", SESSION_CALL_WRITE},  {"search", SESSION_CALL_LOGIN},
        {"billing", SESSION_CALL_COMMIT}, {"import", SESSION_CALL_LOGOUT},
        {"billing", SESSION_CALL_LOGOUT},
    };
    std::map<std::string, Session> sessions;
    for (const auto &[client, call] : calls)
        sessions[client].record(call);
    for (const auto &[client, session] : sessions)
        std::cout << client << ": " << session.summary() << '\n';
}
