// Checks that docs/migrating.md accounts for every OpenCV function that it names.
#pragma once

#include "harness.hpp"

/** The functions in the first column of the table that follows `heading`, each with its row's last
 * cell. A cell's names end where it starts to describe their arguments. */
inline std::map<std::string, std::string> read_functions(const std::string &heading)
{
    std::map<std::string, std::string> functions;
    std::ifstream page("docs/migrating.md");
    std::string line, name;
    while (std::getline(page, line) && line != heading) {
    }
    while (std::getline(page, line) && line.rfind("## ", 0) != 0) {
        if (line.rfind("| `", 0) != 0)
            continue;
        std::istringstream names(line.substr(0, std::min(line.find(" | "), line.find(" with "))));
        const std::size_t last_cell = line.rfind('|', line.size() - 2);
        while (std::getline(names, name, '`') && std::getline(names, name, '`'))
            functions[name] = line.substr(last_cell + 1, line.size() - last_cell - 2);
    }
    return functions;
}

/** A function with a bound has a case, which asserts that Fovea ran it. */
inline void test_every_row_has_a_bound()
{
    const auto functions = read_functions("# Coming from OpenCV or Compute Library");
    const auto exceptions = read_functions("## Functions that the header leaves to OpenCV");
    EXPECT(functions.size() > 100);
    for (const auto &[name, differences] : functions) {
        const auto exception = exceptions.find(name);
        const bool has_reason = exception != exceptions.end() && exception->second.size() > 2;
        expect_true(has_reason != (bounds.count(name) > 0),
                    name +
                        ": docs/migrating.md must give it either a bound or a different meaning");
    }
}
