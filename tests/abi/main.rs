mod destruction;
mod files;
mod fracture;
mod query;
mod tools;
