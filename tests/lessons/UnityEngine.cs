// What the lessons' C# uses of Unity, and a loop that plays it on a byte of keys for each tick.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using UnityEngine;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class SerializeField : Attribute { }
    public class Collider2D { }
    public struct LayerMask { }
    public static class Mathf { public static float Abs(float x) => Math.Abs(x); }
    // A little long, so that rounding never costs a timer another tick.
    public static class Time { public static float deltaTime = 1.0001f / 60; }
    public class SpriteRenderer { public Color color { set { Loop.color = value.name; } } }
    public class Animator { public void Play(string name) => Loop.pose = name; }

    public class GameObject
    {
        public string name;
        public void SetActive(bool isActive) { if (isActive) Loop.screen = name; }
    }

    public struct Color
    {
        public string name;
        public Color(float r, float g, float b) { name = r > g && g > b ? "orange" : "other"; }
        public static Color gray => new Color { name = "gray" };
        public static Color blue => new Color { name = "blue" };
        public static Color red => new Color { name = "red" };
        public static Color green => new Color { name = "green" };
    }

    public class ParticleSystem
    {
        public struct EmissionModule { public bool enabled { set { Loop.dust = value; } } }
        public EmissionModule emission => new EmissionModule();
    }

    public class Rigidbody2D
    {
        public float linearVelocityX { get; set; }
        public float linearVelocityY { get; set; }
        public float y;
        public bool IsTouchingLayers(LayerMask mask) => y <= 0;
    }

    public class Awaitable : INotifyCompletion
    {
        int due;
        public static Awaitable WaitForSecondsAsync(float seconds, CancellationToken token) =>
            new Awaitable { due = Loop.tick + (int)Math.Round(seconds * 60) };
        public Awaitable GetAwaiter() => this;
        public bool IsCompleted => false;
        public void OnCompleted(Action next) => Loop.sleepers.Add(due, next);
        public void GetResult() { }
    }
}

namespace UnityEngine.InputSystem
{
    public class KeyControl
    {
        public int bit;
        public bool isPressed => (Loop.keys & bit) != 0;
        public bool wasPressedThisFrame => isPressed && (Loop.keysBefore & bit) == 0;
    }

    public class Keyboard
    {
        public static Keyboard current = new Keyboard();
        public KeyControl leftArrowKey = new KeyControl { bit = 1 };
        public KeyControl rightArrowKey = new KeyControl { bit = 2 };
        public KeyControl spaceKey = new KeyControl { bit = 4 };
        public KeyControl downArrowKey = new KeyControl { bit = 8 };
        public KeyControl xKey = new KeyControl { bit = 16 };
    }
}

public static class Loop
{
    const int Sting = 32, Fixed = 64;
    const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;
    public static int tick, keys, keysBefore;
    public static string color = "gray", pose = "stand", screen = "";
    public static bool dust;
    public static Dictionary<int, Action> sleepers = new Dictionary<int, Action>();
    static Rigidbody2D body = new Rigidbody2D();

    public static void Tell(string what, object state) => Console.WriteLine($"{tick} {what} {state}");

    static object Make(Type type)
    {
        if (type == typeof(Rigidbody2D))
            return body;
        if (type == typeof(GameObject[]))
            return new[] { "start", "play", "result" }.Select(n => new GameObject { name = n }).ToArray();
        object made = Activator.CreateInstance(type);
        foreach (FieldInfo field in type.GetFields(Private))
            if (field.IsDefined(typeof(SerializeField)) && !field.FieldType.IsValueType)
                field.SetValue(made, Make(field.FieldType));
        return made;
    }

    static void Send(object to, string message, params object[] arguments) =>
        to.GetType().GetMethod(message, Private)?.Invoke(to, arguments);

    static void Main()
    {
        object controller = Make(typeof(Controller));
        Send(controller, "Awake");
        Send(controller, "Start");
        var input = Console.OpenStandardInput();
        for (tick = 1; (keys = input.ReadByte()) >= 0; tick++, keysBefore = keys)
        {
            if ((keys & Fixed) != 0)
                Send(controller, "FixedUpdate");
            if ((keys & Sting) != 0)
                Send(controller, "OnTriggerEnter2D", new Collider2D());
            Send(controller, "Update");
            if (sleepers.ContainsKey(tick))
                sleepers[tick]();
            body.linearVelocityY -= 15f / 60;
            if ((body.y += body.linearVelocityY / 60) <= 0)
                body.y = body.linearVelocityY = 0;
            Tell("scene", $"{body.linearVelocityX} {body.y <= 0} {color} {dust} {pose} {screen}");
        }
        Send(controller, "OnDestroy");
    }
}
