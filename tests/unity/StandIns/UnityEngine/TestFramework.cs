using System;
using System.Collections;
using System.Collections.Generic;
using System.Text.RegularExpressions;
using UnityEngine;

namespace NUnit.Framework
{
    public delegate void TestDelegate();

    [AttributeUsage(AttributeTargets.Method)]
    public class TestAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method)]
    public class SetUpAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method)]
    public class TearDownAttribute : Attribute { }

    public class AssertionException : Exception
    {
        public AssertionException(string message) : base(message) { }
    }

    public static class Assert
    {
        public static void IsTrue(bool condition, string message = "It is false.")
        {
            if (!condition) throw new AssertionException(message);
        }

        public static void IsFalse(bool condition, string message = "It is true.") => IsTrue(!condition, message);
        public static void AreEqual(object expected, object actual) =>
            IsTrue(Equals(expected, actual), $"{actual} is not {expected}.");
        public static void AreSame(object expected, object actual) =>
            IsTrue(ReferenceEquals(expected, actual), $"{actual} is not {expected}.");
        public static void AreEqual(double expected, double actual, double delta) =>
            IsTrue(Math.Abs(expected - actual) <= delta, $"{actual} is not {expected}.");
        public static void Less(double arg1, double arg2) => IsTrue(arg1 < arg2, $"{arg1} is not less than {arg2}.");
        public static void Greater(double arg1, double arg2) => IsTrue(arg1 > arg2, $"{arg1} is not more than {arg2}.");

        public static T Throws<T>(TestDelegate code) where T : Exception
        {
            try
            {
                code();
            }
            catch (T error)
            {
                return error;
            }
            throw new AssertionException($"There was no {typeof(T).Name}.");
        }
    }
}

namespace UnityEngine.TestTools
{
    [AttributeUsage(AttributeTargets.Method)]
    public class UnityTestAttribute : Attribute { }

    public static class LogAssert
    {
        public static void Expect(LogType type, Regex message) => StandIn.TestRun.Expected.Add((type, message));
    }
}

namespace StandIn
{
    /// <summary>Runs a test as Unity's test runner does.</summary>
    public static class TestRun
    {
        internal static List<(LogType Type, Regex Text)> Expected { get; } = new List<(LogType, Regex)>();

        public static void Coroutine(IEnumerator test)
        {
            var (isRunning, due) = (true, 0.0);
            void Resume()
            {
                isRunning = test.MoveNext();
                due = isRunning && test.Current is WaitForSeconds wait ? Time.timeAsDouble + wait.Seconds : 0;
            }
            void ResumeIf(bool isFixed)
            {
                if (isRunning && test.Current is WaitForFixedUpdate == isFixed && Time.timeAsDouble >= due) Resume();
            }
            Resume();
            while (isRunning) Player.Frame(() => ResumeIf(true), () => ResumeIf(false));
        }

        /// <summary>What was logged as an error and not expected, or expected and not logged.</summary>
        public static List<string> TakeLogFaults()
        {
            var faults = new List<string>();
            foreach (var (type, text) in Player.Log)
            {
                var at = Expected.FindIndex(wanted => wanted.Type == type && wanted.Text.IsMatch(text));
                if (at >= 0) Expected.RemoveAt(at);
                else if (type is LogType.Error or LogType.Exception) faults.Add($"logged: {text}");
            }
            faults.AddRange(Expected.ConvertAll(wanted => $"not logged: {wanted.Text}"));
            Expected.Clear();
            Player.Log.Clear();
            return faults;
        }
    }
}
