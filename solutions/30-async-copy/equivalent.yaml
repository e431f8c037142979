# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'constexpr int kTile = 64;'
    becomes: 'constexpr int kTile = 63;'
    why: A tile may have any size.
  - line:    'int query = id < m ? queries[id] : 0;'
    becomes: 'int query = id < m ? queries[id] : 1;'
    why: A thread with no query stores nothing.
  - line:    'int now = 0;'
    becomes: 'int now = 1;'
    why: Either tile may come first.
  - line:    'for (int start = 0; start < n; start += kTile) {'
    becomes: 'for (int start = 0; start <= n; start += kTile) {'
    why: The one further round has no keys.
