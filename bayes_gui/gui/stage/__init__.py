"""What surrounds the plots: the views, the playback, the table and the lesson."""
