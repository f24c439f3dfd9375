window.BENCHMARK_DATA = {
  "lastUpdate": 1700000100000,
  "entries": {
    "Go": [
      {"commit": {"id": "1111111111111111111111111111111111111111"}, "date": 1700000000000, "tool": "go", "benches": [
        {"name": "BenchmarkA", "value": 20, "unit": "ns/op\t 5 MB/s"},
        {"name": "BenchmarkA - ns/op", "value": 20, "unit": "ns/op"},
        {"name": "BenchmarkA - MB/s", "value": 5, "unit": "MB/s"}]},
      {"commit": {"id": "2222222222222222222222222222222222222222"}, "date": 1700000100000, "tool": "go", "benches": [
        {"name": "BenchmarkA", "value": 21, "unit": "ns/op"},
        {"name": "BenchmarkB", "value": null, "unit": "ns/op"}]}],
    "Free": [{"commit": {"id": "1111111111111111111111111111111111111111"}, "date": 1700000000000, "tool": "customBiggerIsBetter",
      "benches": [{"name": "memory", "value": 150, "unit": "Megabytes"}]}],
    "C++": [{"commit": {"id": "1111111111111111111111111111111111111111"}, "date": 1700000000000, "tool": "googlecpp", "benches": [
      {"name": "BM_a", "value": 3, "unit": "us/iter"}, {"name": "BM_a_stddev", "value": 1, "unit": "us/iter"}]}]
  }
}
