// Reelay's C++ core on the benchmark's events. It reads a structure, which is its cheapest input.
#include <cstdint>
#include <stdexcept>
#include <string>

#include "reelay/datafield.hpp"

struct Event {
    bool p, q, r, s;
};

template <> struct reelay::datafield<Event> {
    static bool contains(const Event &, const std::string &) {
        return true;
    }
    static bool as_bool(const Event &event, const std::string &key) {
        return (&event.p)[key[0] - 'p'];
    }

    // What other kinds of atom would ask for.
    static bool contains(const Event &, std::size_t) {
        throw std::logic_error("unused");
    }
    static bool as_bool(const Event &, std::size_t) {
        throw std::logic_error("unused");
    }
    template <typename Key> static Event at(const Event &, Key) {
        throw std::logic_error("unused");
    }
    template <typename Key> static int as_integer(const Event &, Key) {
        return 0;
    }
    template <typename Key> static double as_floating(const Event &, Key) {
        return 0;
    }
    template <typename Key> static std::string as_string(const Event &, Key) {
        return "";
    }
};

#include "reelay/networks/discrete_timed_network.hpp"

using Network = reelay::discrete_timed_network<int64_t, Event>;

extern "C" Network *create(const char *pattern) {
    return new Network(Network::make(pattern));
}

// Gives the number of steps at which the pattern is false.
extern "C" uint64_t run(Network *network, const Event *events, size_t length) {
    uint64_t failures = 0;
    for (size_t i = 0; i < length; i++)
        failures += !network->update(events[i]);
    return failures;
}

extern "C" void destroy(Network *network) {
    delete network;
}
