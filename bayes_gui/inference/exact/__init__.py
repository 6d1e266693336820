"""The exact answer, which every estimate is judged against and no method reads."""
