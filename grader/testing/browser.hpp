// A real browser, for pages whose script or layout matters. It is driven by the DevTools protocol,
// over a socket that it inherits, so a test needs only `chromium` and opens no port.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "testing/shell.hpp"

namespace clinic::testing {

// For `TEST_CASE("..." * doctest::skip(!has_chromium()))`.
inline bool has_chromium() { return run_shell("command -v chromium").status == 0; }

// One tab, which shows a page from a file. Whatever goes wrong throws.
class Browser {
 public:
  using Json = nlohmann::json;

  explicit Browser(std::string_view page) {
    start();
    const Json tab = call("Target.createTarget", {{"url", "about:blank"}});
    session_ = call("Target.attachToTarget",
                    {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
    call("Page.enable");
    const auto file = folder_.path() / "visit.html";
    support::write_file(file, page);
    call("Page.navigate", {{"url", "file://" + file.string()}});
    wait_until("location.protocol == 'file:' && document.readyState == 'complete'");
  }
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  // It quits when the socket closes, and clears up as it would not if it were killed.
  ~Browser() {
    ::shutdown(socket_.get(), SHUT_RDWR);
    if (process_ && !is_stuck_) process_->wait();
  }

  Json call(const std::string& method, const Json& parameters = Json::object()) {
    const Json reply = exchange(method, parameters);
    if (reply.contains("error")) throw std::runtime_error(method + ": " + reply.dump());
    return reply["result"];
  }

  // The value of a JavaScript expression or promise, as a string.
  std::string value_of(const std::string& expression) {
    const Json reply = call("Runtime.evaluate",
                            {{"expression", "Promise.resolve(" + expression + ").then(String)"},
                             {"awaitPromise", true}});
    if (reply.contains("exceptionDetails")) throw std::runtime_error(reply.dump());
    return reply["result"]["value"];
  }

  // An error counts as "not yet", since the page may be between documents.
  void wait_until(const std::string& condition) {
    for (int tries = 0; tries < kPatienceSeconds * 50; ++tries) {
      const Json reply = exchange("Runtime.evaluate", {{"expression", "!!(" + condition + ")"}});
      if (reply.value(Json::json_pointer("/result/result/value"), false)) return;
      ::usleep(20'000);
    }
    throw std::runtime_error("it never came true that " + condition);
  }

  // With the mouse, so that it misses an element that something covers.
  void click(const std::string& selector) {
    Json event = middle_of(selector);
    event.update({{"button", "left"}, {"clickCount", 1}});
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      event["type"] = type;
      call("Input.dispatchMouseEvent", event);
    }
  }

  void point_at(const std::string& selector) {
    Json event = middle_of(selector);
    event["type"] = "mouseMoved";
    call("Input.dispatchMouseEvent", event);
  }

  // With a finger, after `become_phone`. The browser makes the click a little after the touch.
  void tap(const std::string& selector) {
    const Json point = middle_of(selector);
    value_of("window.isTapped = addEventListener('click', () => isTapped = true, true)");
    call("Input.dispatchTouchEvent",
         {{"type", "touchStart"}, {"touchPoints", Json::array({point})}});
    call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", Json::array()}});
    wait_until("window.isTapped");
  }

  // One character, or the name of a key.
  void press(const std::string& key) {
    const std::map<std::string, int> codes{{"Tab", 9},         {"Enter", 13},     {"Escape", 27},
                                           {"End", 35},        {"ArrowLeft", 37}, {"ArrowUp", 38},
                                           {"ArrowRight", 39}, {"ArrowDown", 40}};
    const bool is_character = key.size() == 1;
    Json event{{"key", key},
               {"windowsVirtualKeyCode", is_character ? std::toupper(key[0]) : codes.at(key)}};
    if (is_character || key == "Enter") event["text"] = is_character ? key : "\r";
    for (const char* type : {"keyDown", "keyUp"}) {
      event["type"] = type;
      call("Input.dispatchKeyEvent", event);
    }
  }

  // In place of what the focused field holds.
  void type(const std::string& text) {
    value_of("document.activeElement.select()");
    call("Input.insertText", {{"text", text}});
  }

  void reload() {
    value_of("window.isOld = true");
    call("Page.reload");
    wait_until("!window.isOld && document.readyState == 'complete'");
  }

  void resize(int width, int height) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  // A narrow touch screen, on which the page is then opened again.
  void become_phone() {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 360}, {"height", 740}, {"deviceScaleFactor", 1}, {"mobile", true}});
    call("Emulation.setTouchEmulationEnabled", {{"enabled", true}});
    reload();
  }

  // Lays the page out for paper, for a reader whose screen is dark.
  void print_from_dark_mode() {
    const Json dark{{"name", "prefers-color-scheme"}, {"value", "dark"}};
    call("Emulation.setEmulatedMedia", {{"media", "print"}, {"features", Json::array({dark})}});
  }

  bool scrolls_sideways(const std::string& selector = "html") {
    return value_of("(box => box.scrollWidth > box.clientWidth)(document.querySelector(" +
                    Json(selector).dump() + "))") == "true";
  }

 private:
  static constexpr int kPatienceSeconds = 60;

  // It waits for the element to come to rest, since what scrolls into view may only then be laid
  // out.
  Json middle_of(const std::string& selector) {
    return Json::parse(value_of(R"js((async element => {
      const place = () => {
        const {x, y, width, height} = element.getClientRects()[0];
        return JSON.stringify({x: x + width / 2, y: y + height / 2});
      };
      for (;;) {
        element.scrollIntoView({block: 'center'});
        const before = place();
        for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
        if (place() == before) return before;
      }
    })(document.querySelector()js" +
                                Json(selector).dump() + "))"));
  }

  void start() {
    std::array<int, 2> ends{};
    support::checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
                     "socketpair");
    socket_ = support::Descriptor(ends[0]);
    const support::Descriptor theirs(ends[1]);
    const timeval patience{.tv_sec = kPatienceSeconds};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    support::Words words{"chromium",
                         "--headless",
                         "--disable-gpu",
                         "--disable-quic",
                         "--no-first-run",
                         "--disable-sync",
                         "--disable-background-networking",
                         "--disable-component-update",
                         "--remote-debugging-pipe",
                         "--user-data-dir=" + (folder_.path() / "profile").string()};
    if (::geteuid() == 0) words.emplace_back("--no-sandbox");
    process_.emplace(support::CommandLine{
        .words = words,
        .redirections = {{1, log_.fd()}, {2, log_.fd()}, {3, theirs.get()}, {4, theirs.get()}},
        .own_group = true});
  }

  // Each message ends with a zero byte. Events have no id, and are passed over.
  Json exchange(const std::string& method, const Json& parameters) {
    Json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    const std::string bytes = request.dump() + '\0';
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    while (true) {
      std::string message;
      for (char c = 0; (c = next_byte()) != '\0';) message += c;
      if (Json reply = Json::parse(message); reply.value("id", 0) == last_id_) return reply;
    }
  }

  char next_byte() {
    char c = 0;
    is_stuck_ = ::recv(socket_.get(), &c, 1, 0) != 1;
    if (is_stuck_) throw std::runtime_error("Chromium does not answer.\n" + log_.take(4000));
    return c;
  }

  support::TemporaryFolder folder_;
  support::Capture log_;
  support::Descriptor socket_;
  std::optional<support::Process> process_;
  std::string session_;
  int last_id_ = 0;
  bool is_stuck_ = false;
};

}  // namespace clinic::testing
