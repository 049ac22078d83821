"""The WIP warden. It counts sessions, and says nothing about the person."""
