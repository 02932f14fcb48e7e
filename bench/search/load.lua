-- For wrk: posts each line of a file in turn, and counts the answers that lack a given text.
local bodies, turn, expected, threads = {}, 0, nil, {}
wrong, wrapped = 0, 0

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  for line in io.lines(arguments[1]) do table.insert(bodies, line) end
  expected = arguments[2]
end

function request()
  if turn == #bodies then turn, wrapped = 0, 1 end
  turn = turn + 1
  return wrk.format('POST', nil, nil, bodies[turn])
end

function response(status, _, body)
  if status ~= 200 or not body:find(expected, 1, true) then wrong = wrong + 1 end
end

function done(summary, latency)
  io.write(string.format('{"requests":%d,"seconds":%f,"p99Ms":%f,"wrong":%d,"wrapped":%d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3,
    threads[1]:get('wrong'), threads[1]:get('wrapped')))
end
