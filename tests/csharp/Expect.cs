using System;
using System.Collections.Generic;

namespace Talus.Tests
{
    internal static class Expect
    {
        public static void True(bool condition, string what = "it is false")
        {
            if (!condition) throw new InvalidOperationException(what);
        }

        public static void Equal<T>(T expected, T found) =>
            True(EqualityComparer<T>.Default.Equals(expected, found), $"found {found}, not {expected}");

        public static void Near(double expected, double found, double tolerance = 1e-4) =>
            True(Math.Abs(expected - found) <= tolerance, $"found {found}, not {expected}");

        public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> found) =>
            Equal(string.Join(", ", expected), string.Join(", ", found));

        public static void None(IEnumerable<string> faults) => Same(Array.Empty<string>(), faults);

        public static T Throws<T>(Action action, string mention = "") where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                True(error.Message.Contains(mention), $"\"{error.Message}\" does not say \"{mention}\"");
                return error;
            }
            throw new InvalidOperationException($"there was no {typeof(T).Name}");
        }

        public static void Refused(Status status, Action action, string mention = "") =>
            Equal(status, Throws<TalusException>(action, mention).Status);
    }
}
