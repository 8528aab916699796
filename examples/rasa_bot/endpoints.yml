action_endpoint:
  url: http://127.0.0.1:5055/webhook

# The dialog history lies in the tracker's events, so it lasts as long as they do.
tracker_store:
  type: SQL
  dialect: sqlite
  db: trackers.db
