event-handlers:
  matches: ["(add-watch state :save (fn [k r old new] (save new)))"]
  misses: ["(map (fn [item] (save item)) items)"]
tasks:
  matches: ["(future (work))"]
  misses: ["(map (fn [item] (work item)) items)"]
captures:
  matches: ["(defn start [ctx] (later (fn [] (stop ctx))))"]
  misses: ["(defn start [ctx] (later (fn [ctx] (stop ctx))))"]
