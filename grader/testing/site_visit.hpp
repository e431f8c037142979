// A reader of the site that tools/site builds, with a keyboard, a mouse and a touch screen.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "testing/browser.hpp"

namespace clinic::testing {

class SiteVisit : public Browser {
 public:
  enum class Screen { desktop, phone };

  SiteVisit(std::filesystem::path site, const std::string& page, Screen screen = Screen::desktop)
      : Browser(""), site_(std::move(site)) {
    const bool is_phone = screen == Screen::phone;
    resize(is_phone ? 360 : 1280, 720);
    call("Emulation.setTouchEmulationEnabled", {{"enabled", is_phone}});
    call("Page.addScriptToEvaluateOnNewDocument", {{"source", "print = () => {}"}});
    visit(page);
  }

  void visit(const std::string& page) {
    value_of("window.isOld = true");
    call("Page.navigate", {{"url", "file://" + (site_ / page).string()}});
    wait_until("!window.isOld && document.readyState == 'complete'");
    settle();
  }

  void arrive_at(const std::string& page) {
    wait_until("location.pathname.endsWith(" + Json(page).dump() +
               ") && document.readyState == 'complete'");
    settle();
  }

  static std::string element(const std::string& selector) {
    return "document.querySelector(" + Json(selector).dump() + ")";
  }

  bool holds(const std::string& condition) { return value_of(condition) == "true"; }
  std::string text_of(const std::string& selector) {
    return value_of(element(selector) + ".innerText");
  }
  bool is_focused(const std::string& selector) {
    return holds("document.activeElement.matches(" + Json(selector).dump() + ")");
  }
  bool is_on_screen(const std::string& selector) {
    settle();
    return holds("(box => box.right > 0 && box.left >= 0 && box.top >= 0 && box.top < 720)(" +
                 element(selector) + ".getBoundingClientRect())");
  }

  // A key that `Browser::press` does not know: one character, or an arrow.
  void strike(const std::string& key) {
    const std::map<std::string, int> codes{
        {" ", 32}, {"ArrowLeft", 37}, {"ArrowUp", 38}, {"ArrowRight", 39}, {"ArrowDown", 40}};
    Json event{{"key", key}};
    if (codes.contains(key)) event["windowsVirtualKeyCode"] = codes.at(key);
    if (key.size() == 1) event["text"] = key;
    for (const char* type : {"keyDown", "keyUp"}) {
      event["type"] = type;
      call("Input.dispatchKeyEvent", event);
    }
  }

  // Whether the Tab key ever gets there.
  bool tab_to(const std::string& selector) {
    for (int presses = 0; presses < 60 && !is_focused(selector); ++presses) press("Tab");
    return is_focused(selector);
  }

  // A finger comes down on the element and moves `pixels` to the right. With none, that is a tap.
  void touch(const std::string& selector, int pixels = 0) {
    value_of(element(selector) + ".scrollIntoView({block: 'center'})");
    settle();
    Json finger = Json::parse(value_of(
        "(box => JSON.stringify({x: box.x + box.width / 2 - " + std::to_string(pixels / 2) +
        ", y: box.y + box.height / 2}))(" + element(selector) + ".getClientRects()[0])"));
    const auto send = [&](const char* type, const Json& fingers) {
      call("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", fingers}});
    };
    send("touchStart", Json::array({finger}));
    for (int step = 0; pixels != 0 && step < 2; ++step) {
      finger["x"] = finger["x"].get<double>() + pixels / 2.0;
      send("touchMove", Json::array({finger}));
    }
    send("touchEnd", Json::array());
  }

  // The text of the results, from a search bar that has the focus.
  std::string search(const std::string& query) {
    type(query);
    wait_until(element("#mdbook-searchresults-header") + ".textContent.includes(" +
               Json(query).dump() + ")");
    return text_of("#mdbook-searchresults");
  }

 private:
  // Until the page is laid out and the contents have stopped sliding.
  void settle() {
    value_of(R"js((async () => {
      for (let frame = 0; frame < 2; ++frame) await new Promise(requestAnimationFrame);
      await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
    })())js");
  }

  std::filesystem::path site_;
};

}  // namespace clinic::testing
